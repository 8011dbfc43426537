package io.qwp.beam;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.util.Native;
import io.qwp.testkit.QwpServer;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

/** The client does not relocate zstd-jni, so it must work with the version that Beam brings. */
class CompressedReadITCase {

  @Test
  void readsCompressedRowsWithBeamsZstd() {
    String url = QwpServer.shared().url();
    String table = QwpServer.uniqueTable("zstd");
    Pipelines.write(QwpIO.<Row>write().withUrl(url).to(table), Pipelines.ticks(1000));

    assertThat(Pipelines.read(QwpIO.read().withUrl(url + "compression=zstd;").from(table)))
        .hasSize(1000);
    assertThat(Native.isLoaded()).isTrue();
    assertThat(Native.class.getProtectionDomain().getCodeSource().getLocation().toString())
        .contains("zstd-jni-1.5.6");
  }
}
