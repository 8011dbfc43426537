package io.qwp.server.egress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.questdb.cairo.DefaultCairoConfiguration;
import io.questdb.cairo.GenericRecordMetadata;
import io.questdb.cairo.TableColumnMetadata;
import io.questdb.cairo.sql.BindVariableService;
import io.questdb.cairo.sql.Function;
import io.questdb.cairo.sql.VirtualRecord;
import io.questdb.griffin.SqlException;
import io.questdb.griffin.engine.functions.bind.BindVariableServiceImpl;
import io.questdb.std.ObjList;
import io.qwp.server.support.Result;
import io.qwp.server.support.ResultDecoder;
import io.qwp.server.support.Spelling;
import io.qwp.server.support.Vectors;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import io.qwp.server.wire.WireType;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An encoder has choices, so results are compared by value: the vectors check the tests' decoder,
 * and that decoder reads what the server encodes from the vectors' rows.
 */
class EgressVectorsTest {
  private static final String VECTORS = "io.qwp.server.support.Vectors#egress";
  private static BindVariableService binds;

  @BeforeAll
  static void createBinds(@TempDir Path directory) {
    binds = new BindVariableServiceImpl(new DefaultCairoConfiguration(directory.toString()));
  }

  @ParameterizedTest
  @MethodSource(VECTORS)
  void decoderOfTheTestsAndTerminatorsAgreeWithTheFrames(JsonNode vector) {
    ResultDecoder decoder = new ResultDecoder();
    Iterator<byte[]> frames = Vectors.frames(vector.get("frames")).listIterator(1);
    for (JsonNode query : vector.get("queries")) {
      Result result = new Result();
      byte[] last = null;
      while (result.end == null) {
        last = frames.next();
        decoder.read(ByteBuffer.wrap(last), result);
      }
      assertThat(result.rows).isEqualTo(Vectors.rows(query));
      assertThat(bytes(terminator(query))).isEqualTo(last);
    }
  }

  @ParameterizedTest
  @MethodSource(VECTORS)
  void encodesTheListedRows(JsonNode vector) {
    for (int zstdLevel : new int[] {0, 3}) {
      ResultDecoder decoder = new ResultDecoder();
      ResultDictionary dictionary = new ResultDictionary();
      BatchEncoder encoder = new BatchEncoder(16_384, 2 << 20, zstdLevel);
      for (JsonNode query : vector.get("queries")) {
        Result result = new Result();
        Iterator<JsonNode> rows = query.get("rows").iterator();
        try (StagedRows staged = new StagedRows(VectorRecord.metadata(query), null)) {
          for (JsonNode count : query.get("batchRowCounts")) {
            for (int i = 0; i < count.asInt(); i++) {
              staged.add(new VectorRecord(rows.next()));
            }
            byte[] batch = bytes(encoder.encode(1, result.batchRows.size(), staged, dictionary));
            decoder.read(ByteBuffer.wrap(batch), result);
          }
        }
        List<WireType> types = Vectors.types(query);
        assertThat(result.types).isEqualTo(types);
        assertThat(result.rows)
            .isEqualTo(Vectors.rows(query).stream().map(row -> stored(row, types)).toList());
      }
    }
  }

  @ParameterizedTest
  @MethodSource(VECTORS)
  void decodesTheGoClientsRequests(JsonNode vector) {
    Iterator<JsonNode> queries = vector.get("queries").iterator();
    for (byte[] frame : Vectors.frames(vector.get("clientFrames"))) {
      if (frame[0] == 0x10) {
        Vectors.read(Arrays.copyOfRange(frame, 1, frame.length), in -> check(in, queries.next()));
      }
    }
    assertThat(queries).isExhausted();
  }

  private static void check(WireReader in, JsonNode query) {
    assertThat(in.i64()).isEqualTo(query.get("requestId").asLong());
    try {
      assertThat(QueryRequest.read(in, binds))
          .isEqualTo(
              new QueryRequest(query.get("sql").asText(), query.get("initialCredit").asLong(), 0));
    } catch (SqlException e) {
      throw new AssertionError(e);
    }
    List<JsonNode> listed = Vectors.each(query.get("binds")).toList();
    List<WireType> types = listed.stream().map(Spelling::type).toList();
    List<String> values =
        listed.stream().map(bind -> Spelling.of(bind.get("value"), Spelling.type(bind))).toList();
    Result bound = boundValues();
    assertThat(bound.types).isEqualTo(types);
    assertThat(bound.rows).containsExactly(stored(values, types));
  }

  /** Reads the engine's bind variables back as a result of one row. */
  private static Result boundValues() {
    GenericRecordMetadata metadata = new GenericRecordMetadata();
    ObjList<Function> functions = new ObjList<>();
    for (int i = 0; i < binds.getIndexedVariableCount(); i++) {
      functions.add(binds.getFunction(i));
      metadata.add(new TableColumnMetadata("b" + i, binds.getFunction(i).getType()));
    }
    Result result = new Result();
    try (StagedRows staged = new StagedRows(metadata, null)) {
      staged.add(new VirtualRecord(functions));
      ByteBuf batch = new BatchEncoder(1, 2 << 20, 0).encode(1, 0, staged, new ResultDictionary());
      new ResultDecoder().read(ByteBuffer.wrap(bytes(batch)), result);
    }
    return result;
  }

  private static ByteBuf terminator(JsonNode query) {
    long id = query.get("requestId").asLong();
    JsonNode end = query.get("end");
    ByteBuf out = Unpooled.directBuffer();
    return switch (end.get("kind").asText()) {
      case "RESULT_END" ->
          Messages.resultEnd(out, id, end.get("finalSeq").asLong(), end.get("totalRows").asLong());
      case "EXEC_DONE" ->
          Messages.execDone(out, id, end.get("opType").asInt(), end.get("rowsAffected").asLong());
      default -> {
        Status status =
            Arrays.stream(Status.values())
                .filter(known -> known.code() == end.get("status").asInt())
                .findFirst()
                .orElseThrow();
        yield Messages.queryError(out, id, status.because(end.get("message").asText()));
      }
    };
  }

  private static List<String> stored(List<String> row, List<WireType> types) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> Spelling.stored(row.get(i), types.get(i)))
        .toList();
  }

  private static byte[] bytes(ByteBuf message) {
    byte[] bytes = ByteBufUtil.getBytes(message);
    message.release();
    return bytes;
  }
}
