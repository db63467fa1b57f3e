<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.dvalin</groupId>
    <artifactId>dvalin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dvalin-rewriter</artifactId>
  <description>The jobs that run on a linked binary</description>

  <dependencies>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-reader</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-writer-elf</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-writer-macho</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-writer-codeview</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-unwind</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
      <version>5.19.1</version>
    </dependency>
  </dependencies>
</project>
