<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.qwp</groupId>
    <artifactId>qwp-e2e-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>qwp-suites</artifactId>
  <name>QWP multi-process tests</name>

  <dependencies>
    <dependency>
      <groupId>io.qwp</groupId>
      <artifactId>qwp-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.qwp</groupId>
      <artifactId>qwp-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>${awaitility.version}</version>
    </dependency>
    <!-- Their jars are built first, and stay off the class path. -->
    <dependency>
      <groupId>io.qwp</groupId>
      <artifactId>flink-connector-qwp</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.qwp</groupId>
      <artifactId>flink-connector-qwp-1.20</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <qwp.root.dir>${maven.multiModuleProjectDirectory}</qwp.root.dir>
            <qwp.version>${project.version}</qwp.version>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- Some tests read the other modules' jars, which a build that ends at 'test' lacks. -->
          <execution>
            <id>default-test</id>
            <configuration>
              <excludes>
                <exclude>**/packaging/*</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>integration-tests</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/*ITCase.java</include>
                <include>**/packaging/*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
