<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.orca</groupId>
    <artifactId>orca</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>orca-cli</artifactId>
  <description>The orca command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>local-ensemble</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>zookeeper-query</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>zookeeper-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>bench-ycsb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>fault-injector</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <!-- For ZooKeeper's shell, whose own pom leaves them to the distribution. -->
    <dependency>
      <groupId>commons-cli</groupId>
      <artifactId>commons-cli</artifactId>
      <version>1.5.0</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline</artifactId>
      <version>3.30.14</version>
      <classifier>jdk8</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
