package io.qwp.server.egress;

import io.questdb.cairo.sql.BindVariableService;
import io.questdb.cairo.sql.RecordCursorFactory;
import io.questdb.std.Misc;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's compiled queries, by their text and the types of their binds. */
final class Plans implements AutoCloseable {
  private static final int MAX_PLANS = 16;

  private final Map<Key, RecordCursorFactory> idle = new LinkedHashMap<>();

  record Key(String sql, List<Integer> bindTypes) {
    static Key of(String sql, BindVariableService binds) {
      List<Integer> types = new ArrayList<>();
      for (int index = 0; index < binds.getIndexedVariableCount(); index++) {
        types.add(binds.getFunction(index).getType());
      }
      return new Key(sql, types);
    }
  }

  /** Removes a compiled query from the cache and returns it. The caller then owns it. */
  @Nullable RecordCursorFactory take(Key key) {
    return idle.remove(key);
  }

  void keep(Key key, RecordCursorFactory plan) {
    Misc.free(idle.put(key, plan));
    if (idle.size() > MAX_PLANS) {
      Misc.free(idle.remove(idle.keySet().iterator().next()));
    }
  }

  @Override
  public void close() {
    idle.values().forEach(RecordCursorFactory::close);
    idle.clear();
  }
}
