<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
    </plugins>
  </build>
  <profiles>
    <profile>
      <id>native</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.graalvm.buildtools</groupId>
            <artifactId>native-maven-plugin</artifactId>
            <version>1.1.18</version>
            <extensions>true</extensions>
            <configuration>
              <mainClass>shop.Main</mainClass>
              <debug>true</debug>
              <quickBuild>true</quickBuild>
              <metadataRepository>
                <enabled>false</enabled>
              </metadataRepository>
            </configuration>
            <!-- executions -->
          </plugin>
          <!-- dvalin -->
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
