package io.qwp.flink.sink.internal;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.write.internal.spec.LogOptions;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.UUID;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** The settings of an exactly-once sink, for tests that drive its parts without a job. */
final class TestSettings {
  /** A row with no key and no time. */
  public record Reading(long id) {}

  private TestSettings() {}

  static SinkSettings<Reading> of(String url, String table, Duration commitTimeout) {
    return new SinkSettings<>(
        UUID.randomUUID().toString(),
        System.currentTimeMillis(),
        WriteSpec.builder(QwpConfig.parse(url), ObjectSerializers.ofClass(Reading.class))
            .table(table)
            .exactlyOnce(true)
            .commitTimeout(commitTimeout)
            .build(),
        DeliveryGuarantee.EXACTLY_ONCE,
        true,
        false,
        new SinkSettings.FlushTriggers(0, 0, 0),
        new LogOptions(null, 1 << 20, LogOptions.DEFAULT_RETENTION, false),
        null,
        null);
  }
}
