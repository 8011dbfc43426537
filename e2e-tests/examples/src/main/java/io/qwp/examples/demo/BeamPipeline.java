package io.qwp.examples.demo;

import io.qwp.beam.QwpIO;
import io.qwp.beam.WriteResult;
import io.qwp.examples.LocalBeam;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Wait;
import org.apache.beam.sdk.values.Row;

/**
 * The demo on Beam's direct runner. That runner retries nothing, so after the failure the whole
 * pipeline runs again, and sends the rows that were already stored a second time. Each trade has
 * its position in the feed as its row id, which is what keeps them from being stored twice.
 */
final class BeamPipeline implements DemoPipeline {
  private static final int BLOCK_ROWS = 1000;

  private static final Schema SCHEMA =
      Schema.builder()
          .addNullableStringField("symbol")
          .addNullableStringField("side")
          .addNullableDoubleField("price")
          .addNullableDoubleField("amount")
          .addLogicalTypeField("timestamp", SqlTypes.TIMESTAMP)
          .addInt64Field("_qwp_id")
          .build();

  @Override
  public String name() {
    return "Beam's direct runner";
  }

  @Override
  public int generatedRows() {
    return 2_000_000;
  }

  @Override
  public void write(List<Trade> trades, String url, String table) {
    try {
      runWrite(trades, url, table);
    } catch (Pipeline.PipelineExecutionException e) {
      if (!(e.getCause() instanceof Ledger.FailureOnPurpose)) {
        throw e;
      }
      System.out.println("  running the whole pipeline again, as this runner does not retry");
      runWrite(trades, url, table);
    }
  }

  @Override
  public void read(String url, String table) {
    Pipeline pipeline = LocalBeam.newPipeline();
    pipeline.apply(QwpIO.read().withUrl(url).from(table)).apply(ParDo.of(new ReadBack()));
    pipeline.run().waitUntilFinish();
  }

  /**
   * Runs the write. The row that fails and all later ones wait for the earlier rows, so that the
   * failure comes after a commit.
   */
  private static void runWrite(List<Trade> trades, String url, String table) {
    QwpIO.Write<Object> write =
        QwpIO.write().withUrl(url).to(table).withSymbolColumns("symbol", "side");
    int failure = Ledger.failureIndex(trades);
    Pipeline pipeline = LocalBeam.newPipeline();
    WriteResult earlier =
        pipeline
            .apply("Earlier blocks", blocks(0, failure))
            .apply("Earlier trades", ParDo.of(new Feed(trades, failure)))
            .setRowSchema(SCHEMA)
            .apply("Write earlier", write);
    pipeline
        .apply("Later blocks", blocks(failure, trades.size()))
        .apply(Wait.on(earlier.getRowCounts()))
        .apply("Later trades", ParDo.of(new Feed(trades, trades.size())))
        .setRowSchema(SCHEMA)
        .apply("Write later", write);
    pipeline.run().waitUntilFinish();
  }

  private static Create.Values<Integer> blocks(int from, int to) {
    return Create.of(
            IntStream.iterate(from, start -> start < to, start -> start + BLOCK_ROWS)
                .boxed()
                .toList())
        .withCoder(VarIntCoder.of());
  }

  private static final class Feed extends DoFn<Integer, Row> {
    private static final long serialVersionUID = 1L;

    private final List<Trade> trades;
    private final int end;

    Feed(List<Trade> trades, int end) {
      this.trades = trades;
      this.end = end;
    }

    @ProcessElement
    public void emit(ProcessContext context) {
      int start = context.element();
      for (int index = start; index < Math.min(end, start + BLOCK_ROWS); index++) {
        Trade trade = Ledger.next(trades, index);
        context.output(
            Row.withSchema(SCHEMA)
                .attachValues(
                    trade.symbol(),
                    trade.side(),
                    trade.price(),
                    trade.amount(),
                    trade.timestamp(),
                    (long) index));
      }
    }
  }

  private static final class ReadBack extends DoFn<Row, Void> {
    private static final long serialVersionUID = 1L;

    @ProcessElement
    public void record(@Element Row row) {
      Ledger.readBack(
          new Trade(
              row.getString(0),
              row.getString(1),
              row.getDouble(2),
              row.getDouble(3),
              row.getValue(4)));
    }
  }
}
