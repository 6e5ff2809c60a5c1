# From the top of a checkout, after `mvn package -DskipTests`:
#   docker build -f deploy/docker/Dockerfile -t orca .
FROM eclipse-temurin:17-jre-jammy AS unpack
COPY zookeeper-assembly/target/orca-*-bin.tar.gz /orca.tar.gz
RUN mkdir /orca && tar -xzf /orca.tar.gz -C /orca --strip-components 1 --no-same-owner

FROM eclipse-temurin:17-jre-jammy
COPY --from=unpack /orca /opt/orca

# The user id and the folders are those of the official ZooKeeper image, so its volumes open here.
RUN groupadd --gid 1000 zookeeper \
    && useradd --uid 1000 --gid 1000 --no-create-home --shell /usr/sbin/nologin zookeeper \
    && install -d -o zookeeper -g zookeeper /conf /data /datalog /logs \
    && install -d -o zookeeper -g zookeeper -m 700 /run/orca

ENV PATH=/opt/orca/bin:$PATH \
    ZOOCFGDIR=/conf \
    ZOO_LOG_DIR=/logs \
    ORCA_RUN_DIR=/run/orca

VOLUME ["/data", "/datalog", "/logs", "/run/orca"]
EXPOSE 2181 2888 3888 8080

ENTRYPOINT ["/opt/orca/deploy/docker/entrypoint.sh"]
CMD ["zkServer.sh", "start-foreground"]
