<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.dvalin</groupId>
    <artifactId>dvalin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dvalin-model</artifactId>
  <description>Classes, methods, compiled ranges, inline trees, lines, variables and frames</description>

  <dependencies>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-support</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>it.unimi.dsi</groupId>
      <artifactId>fastutil-core</artifactId>
    </dependency>
  </dependencies>
</project>
