<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.dvalin</groupId>
    <artifactId>dvalin-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dvalin-test-support</artifactId>
  <description>Drivers of debuggers and other tools, sample images and random models</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
