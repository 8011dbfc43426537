package io.qwp.benchmarks.flink;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A metric reporter that lets a benchmark read the gauges of the cluster in its own JVM. */
public final class Gauges implements MetricReporterFactory, MetricReporter {
  private static final Map<String, Metric> METRICS = new ConcurrentHashMap<>();

  /** The cluster settings that install it. */
  static Configuration reporter() {
    return Configuration.fromMap(
        Map.of("metrics.reporter.bench.factory.class", Gauges.class.getName()));
  }

  /** The newest gauge of this name, or -1 if there is none yet. */
  static long value(String name) {
    return METRICS.get(name) instanceof Gauge<?> gauge
        ? ((Number) gauge.getValue()).longValue()
        : -1;
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    METRICS.put(name, metric);
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

  @Override
  public void close() {}
}
