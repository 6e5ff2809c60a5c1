# Three servers in mode linearizable. Clients connect to orca:2181.
# Build the image from deploy/docker/Dockerfile, and put its name below.
apiVersion: v1
kind: Service
metadata:
  name: orca-peers
spec:
  clusterIP: None
  # Servers must find each other before any of them is ready.
  publishNotReadyAddresses: true
  selector: {app: orca}
  ports:
    - {name: client, port: 2181}
    - {name: quorum, port: 2888}
    - {name: election, port: 3888}
    - {name: metrics, port: 7000}
---
apiVersion: v1
kind: Service
metadata:
  name: orca
spec:
  selector: {app: orca}
  ports:
    - {name: client, port: 2181}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orca
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: orca}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orca
spec:
  serviceName: orca-peers
  replicas: 3
  # The first server cannot become ready by itself.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: orca}
  template:
    metadata:
      labels: {app: orca}
    spec:
      terminationGracePeriodSeconds: 60
      enableServiceLinks: false
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000, runAsNonRoot: true}
      affinity:
        podAntiAffinity:
          # Servers on one node lose power together.
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: orca}
      initContainers:
        # The kubelet makes a host folder for root, and fsGroup does not apply to one.
        - name: run-folder
          image: orca:0.1.0
          command: [install, -d, -o, "1000", -g, "1000", -m, "700", /run/orca/notes]
          securityContext: {runAsUser: 0, runAsNonRoot: false}
          volumeMounts:
            - {name: run, mountPath: /run/orca}
      containers:
        - name: orca
          image: orca:0.1.0
          command:
            - bash
            - -c
            - declare -ix ZOO_MY_ID="${HOSTNAME##*-} + 1"; exec /opt/orca/deploy/docker/entrypoint.sh zkServer.sh start-foreground
          env:
            - name: ZOO_SERVERS
              value: >-
                server.1=orca-0.orca-peers:2888:3888;2181
                server.2=orca-1.orca-peers:2888:3888;2181
                server.3=orca-2.orca-peers:2888:3888;2181
            - name: ZOO_CFG_EXTRA
              value: >-
                orca.mode=linearizable
                quorumListenOnAllIPs=true
                metricsProvider.className=org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider
            - {name: ZOO_4LW_COMMANDS_WHITELIST, value: "mntr,srvr,ruok"}
            - {name: ZOO_AUTOPURGE_PURGEINTERVAL, value: "1"}
            - {name: ZOO_DATA_LOG_DIR, value: /data}
            - {name: ORCA_RUN_DIR, value: /run/orca/notes}
          ports:
            - {name: client, containerPort: 2181}
            - {name: quorum, containerPort: 2888}
            - {name: election, containerPort: 3888}
            - {name: metrics, containerPort: 7000}
          # Alive does not need a quorum. Restarting a server that waits for its peers would not help it.
          startupProbe:
            exec: {command: [orca, status, --alive, "127.0.0.1:2181"]}
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 120
          livenessProbe:
            exec: {command: [orca, status, --alive, "127.0.0.1:2181"]}
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            exec: {command: [orca, status, --ready, "127.0.0.1:2181"]}
            periodSeconds: 10
            timeoutSeconds: 10
          # No CPU limit: a throttled server misses heartbeats and drops out of the active set.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: run, mountPath: /run/orca}
      volumes:
        # The node's /run outlives a pod that is deleted or evicted, and not the node's kernel. Where hostPath is
        # forbidden, drop the init container and use `emptyDir: {medium: Memory, sizeLimit: 16Mi}`: a pod that is
        # then deleted with no time to stop counts as a power cut. Never put this folder on the data volume.
        - name: run
          hostPath: {path: /run/orca, type: DirectoryOrCreate}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
