package io.qwp.client.table.write.internal.spec;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.EpochUnit;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The roles that the user gives to fields, by name and not yet validated. The builder of {@link
 * WriteSpec} fills them in and documents them.
 */
public final class Roles {
  public final Map<String, ColumnType> columnTypes = new LinkedHashMap<>();
  public @Nullable String timestampColumn;
  public @Nullable EpochUnit timestampUnit;
  public @Nullable ZoneId timeZone;
  public ZoneId sessionZone = ZoneOffset.UTC;
  public @Nullable String eventTimeColumn;
  public List<String> primaryKey = List.of();
  public List<String> historyKey = List.of();
  public List<String> omittedColumns = List.of();
  public List<String> expandedColumns = List.of();
  public Map<Setting, String> settingNames = Map.of();

  String nameOf(Setting setting) {
    return setting.nameIn(settingNames);
  }
}
