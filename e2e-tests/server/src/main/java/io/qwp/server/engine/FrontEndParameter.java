package io.qwp.server.engine;

import io.questdb.ConfigPropertyKey;
import io.questdb.ConfigPropertyValue;
import io.questdb.PropertyKey;
import io.questdb.cairo.CairoEngine;
import io.questdb.std.ObjObjHashMap;
import io.qwp.server.settings.ServerSettings;
import java.util.Locale;
import java.util.Objects;

/** A setting that the front end applies, as {@code SHOW PARAMETERS} lists it. */
record FrontEndParameter(String path, String text)
    implements ConfigPropertyKey, ConfigPropertyValue {
  /**
   * Lists the row cap and the idle timeout. QuestDB shows a value as server.conf spells it, so
   * these have the separators and the unit that an operator might write.
   */
  static void publish(ServerSettings settings, CairoEngine engine) {
    ObjObjHashMap<ConfigPropertyKey, ConfigPropertyValue> parameters =
        Objects.requireNonNull(engine.getConfiguration().getAllPairs());
    FrontEndParameter rowCap =
        new FrontEndParameter(
            "qwp.max.uncommitted.rows",
            String.format(Locale.ROOT, "%,d", settings.maxUncommittedRows()).replace(',', '_'));
    parameters.put(rowCap, rowCap);
    PropertyKey idle = PropertyKey.HTTP_NET_CONNECTION_TIMEOUT;
    parameters.put(
        idle,
        new FrontEndParameter(idle.getPropertyPath(), settings.idleTimeout().toMillis() + "ms"));
  }

  @Override
  public String getPropertyPath() {
    return path;
  }

  @Override
  public String getEnvVarName() {
    return "QDB_" + path.replace('.', '_').toUpperCase(Locale.ROOT);
  }

  @Override
  public boolean isDebug() {
    return false;
  }

  @Override
  public boolean isSensitive() {
    return false;
  }

  @Override
  public String getValue() {
    return text;
  }

  @Override
  public int getValueSource() {
    return VALUE_SOURCE_CONF;
  }

  @Override
  public boolean isDynamic() {
    return false;
  }
}
