package io.qwp.client.table.scan.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.scan.TailSettings.ChangelogMode;
import io.qwp.client.table.scan.internal.position.Follower;
import io.qwp.client.table.scan.internal.position.Position;
import io.qwp.client.table.scan.internal.position.PositionCodec;
import io.qwp.client.table.scan.internal.position.TailFixture;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Fingerprints of every type of column, in a table with nanosecond timestamps. */
class FingerprintITCase extends TailFixture {
  private record Type(String name, String value, String another) {}

  private static final List<Type> TYPES =
      List.of(
          new Type("BOOLEAN", "true", "false"),
          new Type("BYTE", "1", "2"),
          new Type("SHORT", "1", "-1"),
          new Type("CHAR", "'a'", "'b'"),
          new Type("INT", "0", "1"),
          new Type("LONG", "0", "4294967297"),
          new Type("FLOAT", "1.5", "2.5"),
          new Type("DOUBLE", "1.0", "2.0"),
          new Type("DATE", "1::DATE", "2::DATE"),
          new Type("TIMESTAMP", "1::TIMESTAMP", "2::TIMESTAMP"),
          new Type("SYMBOL", "'a'", "'b'"),
          new Type("VARCHAR", "'abcdefghi'", "'abcdefghj'"),
          new Type("STRING", "''", "' '"),
          new Type("BINARY", "from_base64('AA==')", "from_base64('AAA=')"),
          new Type("UUID", "to_uuid(1, 2)", "to_uuid(2, 1)"),
          new Type("LONG256", "to_long256(1, 2, 3, 4)", "to_long256(1, 2, 4, 3)"),
          new Type("IPV4", "'10.0.0.1'", "'10.0.0.2'"),
          new Type("GEOHASH(4c)", "#u33d", "#u33e"),
          new Type("DECIMAL(30, 2)", "1.5m", "1.51m"),
          new Type("DOUBLE[]", "ARRAY[1.0, 2.0]", "ARRAY[2.0, 1.0]"));

  /** Savepoints hold these bytes, so every later release must read them, and hash rows alike. */
  private static final String VERSION_2 =
      """
      020000000000000003ffffffff00000000000000000000000000000000000000000000000000000015000000
      076964204c4f4e470000000a633020424f4f4c45414e0000000863312053484f52540000000863322053484f
      52540000000763332043484152000000076334204c4f4e47000000076335204c4f4e4700000009633620444f
      55424c4500000009633720444f55424c4500000007633820444154450000000c63392054494d455354414d50
      0000000b63313020564152434841520000000b63313120564152434841520000000b63313220564152434841
      520000000a6331332042494e4152590000000863313420555549440000000b633135204c4f4e473235360000
      000863313620495056340000000f6331372047454f48415348283463290000001163313820444543494d414c
      2833302c32290000000c63313920444f55424c455b5d00000001000000076964204c4f4e4700000004747275
      65800000000000000000000004ffff14424c1300000000000000000000000000000000000000000000001500
      0000000000000003000000000000000300010000000000000003000000000000000100000000000000025526
      26bb9e89ad32e8e3188500000003552626bb9e89ad32e8e3188500000003552626bb9e89ad32e8e318850000
      0003552626bb9e89ad32e8e31885000000030000001500000000000000000400000000000000010000000000
      010000000937694a63f71b60ea0300000015007fffffffffffffff0000000000000000000000000000000000
      0000000000000100000004647c463d496ea5f80000000100000002304c8edfebedd55d57b100000001000000
      02314cb943919e614c096a0000000100000002324ce3a7374eed3abb230000000100000002334c
      """;

  @BeforeEach
  void fill() {
    run(
        IntStream.range(0, TYPES.size())
            .mapToObj(i -> "c" + i + " " + TYPES.get(i).name())
            .collect(
                joining(
                    ", ",
                    "CREATE TABLE %s (id LONG, ",
                    ", ts TIMESTAMP_NS) TIMESTAMP(ts) PARTITION BY WEEK WAL DEDUP UPSERT KEYS(ts, id)")));
    run("INSERT INTO %s (id, ts) VALUES (0, 1::TIMESTAMP_NS)");
    run("INSERT INTO %s VALUES " + row(1, -1));
    settings = settings.withChangelogMode(ChangelogMode.UPSERT).withDeletes(true);
  }

  @Test
  void aChangeToAnyOneColumnShowsAndARepeatDoesNot() {
    Follower follower = start().settle();
    for (int i = 0; i < TYPES.size(); i++) {
      run("INSERT INTO %s VALUES " + row(1, i));
      follower.settle();
      run("INSERT INTO %s VALUES " + row(1, -1));
      assertThat(follower.settle().rows).as(TYPES.get(i).name()).hasSize(4 + 2 * i);
    }
    follower.rows.clear();
    run("INSERT INTO %s VALUES " + row(1, -1));

    assertThat(follower.settle().rows).isEmpty();
    assertThat(follower.watermark()).isEqualTo(1);
  }

  @Test
  void aKeyOfAnyTypeThatSqlCanSpellIsRetracted() {
    run("ALTER TABLE %s DEDUP DISABLE");
    List<Integer> spelled =
        IntStream.range(0, TYPES.size())
            .filter(i -> !TYPES.get(i).name().matches("BINARY|.*]"))
            .boxed()
            .toList();
    settings =
        settings.withKey(
            Stream.concat(Stream.of("ts", "id"), spelled.stream().map(i -> "c" + i)).toList());
    filters = List.of("id < 10");
    Follower follower = start().settle();

    run("UPDATE %s SET id = id + 10");

    assertThat(follower.settle().deletes).hasSize(2);
    for (int i : spelled) {
      assertThat(follower.deletes.stream().map(row -> row.get(i + 1)))
          .as(TYPES.get(i).name())
          .containsExactlyInAnyOrder(follower.rows.stream().map(row -> row.get(i + 1)).toArray());
    }
  }

  @Test
  void aStoredListAndSketchStillMatchTheirRows() throws IOException {
    run("INSERT INTO %s (id, ts) SELECT x + 1, (x + 1)::TIMESTAMP_NS FROM long_sequence(2)");
    Position stored =
        PositionCodec.read(
            new DataInputStream(
                new ByteArrayInputStream(
                    HexFormat.of().parseHex(VERSION_2.replaceAll("\\s", "")))));
    run("INSERT INTO %s VALUES " + row(4, -1));

    assertThat(new Follower(client, read(), Follower.SMALL, List.of(stored)).settle().ids())
        .containsExactly(4);
  }

  /** A row at the timestamp 1, in which one column has its other value. */
  private static String row(long id, int changed) {
    return IntStream.range(0, TYPES.size())
        .mapToObj(i -> i == changed ? TYPES.get(i).another() : TYPES.get(i).value())
        .collect(joining(", ", "(" + id + ", ", ", 1::TIMESTAMP_NS)"));
  }
}
