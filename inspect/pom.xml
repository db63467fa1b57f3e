<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.dvalin</groupId>
    <artifactId>dvalin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dvalin-inspect</artifactId>
  <description>Read-only jobs on a binary: verify, stats, sources and stack reports</description>

  <dependencies>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-unwind</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
