<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.orca</groupId>
    <artifactId>orca</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sample-application</artifactId>
  <description>An application that tests itself with Orca's JUnit extension and Maven plugin.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.zookeeper</groupId>
      <artifactId>zookeeper</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>fault-injector</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.orca</groupId>
        <artifactId>orca-maven-plugin</artifactId>
        <version>${project.version}</version>
        <executions>
          <execution>
            <!-- Named, so that Maven need not look into the plugin before the same build has made it. -->
            <phase>verify</phase>
            <goals>
              <goal>faults</goal>
            </goals>
            <configuration>
              <mode>cad</mode>
              <servers>3</servers>
              <schedules>
                <schedule>123+delay:follower 123+pause:leader+hold:2500 1+power-cut:0</schedule>
              </schedules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
