package io.qwp.beam.internal.write;

import io.qwp.client.table.staging.internal.StagedAttempts;
import io.qwp.client.table.write.internal.BundleWriter;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.zip.CRC32C;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;

/**
 * Writes to staging tables. For each window of a bundle it emits the number of rows and a receipt,
 * and a runner keeps the output of only one attempt of each bundle.
 */
final class StageFn extends BundleFn<KV<Long, byte[]>> {
  private static final long serialVersionUID = 1L;

  private final StagedWrite.Run run;

  private transient StagedAttempts attempts;
  private transient CRC32C checksum;

  @SuppressWarnings("NullAway.Init") // Set by open.
  StageFn(WritePlan plan, StagedWrite.Run run) {
    super(plan);
    this.run = run;
  }

  @ProcessElement
  public void process(ProcessContext context, BoundedWindow window) {
    writePacket(context, window);
  }

  @Override
  BundleWriter<PackedRow> open(PipelineOptions options) {
    WriteSpec<PackedRow> spec = newSpec();
    checksum = new CRC32C();
    attempts = new StagedAttempts(spec, run.area(options));
    return new BundleWriter<>(spec, new WriteMetrics(spec.connection()), attempts::redirect);
  }

  @Override
  long idOf(PackedRow row) {
    return attempts.nextId(row.hash(checksum));
  }

  @Override
  KV<Long, byte[]> finish(long stored, long bad) {
    return KV.of(stored, attempts.takeReceipt(stored, bad).toBytes());
  }

  @Override
  String userTable(String table) {
    return attempts.targetOf(table);
  }
}
