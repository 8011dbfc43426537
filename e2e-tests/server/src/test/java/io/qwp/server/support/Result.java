package io.qwp.server.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.server.wire.WireType;
import java.util.ArrayList;
import java.util.List;

/** What has arrived for one request. Values are spelled by {@link Spelling}. */
public final class Result {
  public final List<String> names = new ArrayList<>();
  public final List<WireType> types = new ArrayList<>();
  public final List<List<String>> rows = new ArrayList<>();
  public final List<Integer> batchRows = new ArrayList<>();
  public final List<Integer> batchFlags = new ArrayList<>();
  public int cacheResets;
  public int newSymbols;
  public long requestId;

  /** "RESULT_END finalSeq rows", "EXEC_DONE operation rows" or "QUERY_ERROR status text". */
  public String end;

  /** Returns the rows of a result that ended well, each joined by commas. */
  public List<String> lines() {
    assertThat(end).isEqualTo("RESULT_END " + (batchRows.size() - 1) + " " + rows.size());
    return rows.stream().map(row -> String.join(",", row)).toList();
  }
}
