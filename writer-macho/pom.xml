<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.dvalin</groupId>
    <artifactId>dvalin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dvalin-writer-macho</artifactId>
  <description>Mach-O objects and dSYM bundles, with DWARF and call frame information</description>

  <dependencies>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-writer-dwarf</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-hex-listing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
