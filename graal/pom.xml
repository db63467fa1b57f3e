<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.dvalin</groupId>
    <artifactId>dvalin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dvalin-graal</artifactId>
  <description>A GraalVM Native Image feature that writes the image's debug info with dvalin</description>

  <properties>
    <!-- The JVM's compiler interface is hidden under "release". Java 17 bytecode lets an older GraalVM load the
         feature far enough to be told that it is not supported. -->
    <maven.compiler.release/>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <!-- Nothing here is for a program to call. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <graalvm.version>25.0.2</graalvm.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-writer-elf</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dvalin</groupId>
      <artifactId>dvalin-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.graalvm.nativeimage</groupId>
      <artifactId>svm</artifactId>
      <version>${graalvm.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>-Xlint:-options</arg>
            <arg>--add-modules=jdk.internal.vm.ci</arg>
            <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.amd64=ALL-UNNAMED</arg>
            <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.code=ALL-UNNAMED</arg>
            <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.code.site=ALL-UNNAMED</arg>
            <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>org.dvalin.graal</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <!-- The builder loads every class on the class path, and the application may have these libraries too. -->
              <minimizeJar>true</minimizeJar>
              <dependencyReducedPomLocation>${project.build.directory}/reduced-pom.xml</dependencyReducedPomLocation>
              <artifactSet>
                <excludes>
                  <exclude>org.jspecify:jspecify</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.dvalin</pattern>
                  <shadedPattern>org.dvalin.graal.shaded</shadedPattern>
                  <excludes>
                    <exclude>org.dvalin.graal.**</exclude>
                  </excludes>
                </relocation>
                <relocation>
                  <pattern>it.unimi.dsi</pattern>
                  <shadedPattern>org.dvalin.graal.shaded</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.github.icedland</pattern>
                  <shadedPattern>org.dvalin.graal.shaded</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
