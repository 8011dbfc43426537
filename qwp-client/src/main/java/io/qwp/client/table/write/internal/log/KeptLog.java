package io.qwp.client.table.write.internal.log;

import io.qwp.client.table.write.internal.ledger.WalPosition;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A log that is kept after its commit, in case the server loses its rows.
 *
 * @param positionsBefore the tables' WAL positions after the writer's earlier logs. If the tables
 *     still reach these positions, no earlier log is lost
 */
public record KeptLog(LogManifest log, List<WalPosition> positionsBefore) {
  void write(OutputStream file) throws IOException {
    byte[] positions = WalPosition.format(positionsBefore).getBytes(StandardCharsets.UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(positions.length);
    out.write(positions);
    out.write(LogManifestCodec.encode(log));
    bytes.writeTo(file);
  }

  static KeptLog read(InputStream file) throws IOException {
    DataInputStream in = new DataInputStream(file);
    byte[] positions = in.readNBytes(in.readInt());
    return new KeptLog(
        LogManifestCodec.decode(LogManifestCodec.VERSION, in.readAllBytes()),
        WalPosition.parse(new String(positions, StandardCharsets.UTF_8)));
  }
}
