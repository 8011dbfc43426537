# Every port is on loopback.
jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
security.delegation.tokens.enabled: false

# Flink's start scripts would work these out.
taskmanager.cpu.cores: 1
taskmanager.memory.task.heap.size: 512m
taskmanager.memory.task.off-heap.size: 0m
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m
taskmanager.memory.managed.size: 32m
taskmanager.memory.network.min: 32m
taskmanager.memory.network.max: 32m

# One TaskManager can run every job while the other is away.
taskmanager.numberOfTaskSlots: 9
taskmanager.load-balance.mode: SLOTS

# A fault is noticed and repaired in seconds.
heartbeat.interval: 500 ms
heartbeat.timeout: 6 s
restart-strategy.type: fixed-delay
restart-strategy.fixed-delay.attempts: 1000000
restart-strategy.fixed-delay.delay: 200 ms
web.refresh-interval: 50 ms

# A busy machine is no fault.
pekko.startup-timeout: 3 min
pekko.ask.timeout: 1 min

table.local-time-zone: UTC
execution.target: remote
execution.checkpointing.interval: 500 ms
# After a regional failover, Flink's next checkpoint can wait until its timeout for an event that
# the source's coordinator had held back for the failed task.
execution.checkpointing.timeout: 20 s
execution.checkpointing.tolerable-failed-checkpoints: 1000000
execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
