package io.qwp.flink.source.lookup;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.lookup.internal.AsOfReader;
import io.qwp.client.table.lookup.internal.AsOfSpec;
import io.qwp.client.table.lookup.internal.Probe;
import io.qwp.client.table.value.internal.ZoneOffsets;
import io.qwp.flink.source.mapper.RowDataMapper;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Finds each key's newest row at or before the time that one of the key's fields holds. */
@Internal
public final class AsOfLookup implements Lookup {
  private static final long serialVersionUID = 1L;
  private static final int MAX_REQUESTS = 512;

  private final ReadSpec read;
  private final AsOfSpec spec;
  private final RowType stored;
  private final StoredForm form;
  private final List<LogicalType> keyTypes;
  private final int timeField;
  private final int timeKey;

  /**
   * Throws a {@link ValidationException} for a table or a key that cannot be used.
   *
   * @param read selects the fields of {@code stored}
   * @param stored the fields of {@code type} but for the time, which the table lacks
   * @param keys the positions in {@code type} of the key's fields, the time among them
   */
  public AsOfLookup(
      ReadSpec read,
      RowType stored,
      StoredForm form,
      RowType type,
      List<Integer> keys,
      int timeField,
      @Nullable Duration tolerance,
      Duration maxWait) {
    this.read = read;
    this.stored = stored;
    this.form = form;
    this.keyTypes = keys.stream().map(type::getTypeAt).toList();
    this.timeField = timeField;
    this.timeKey = keys.indexOf(timeField);
    List<String> names = new ArrayList<>(keys.stream().map(type.getFieldNames()::get).toList());
    names.remove(timeKey);
    try {
      this.spec = new AsOfSpec(read.scan(), names, tolerance, maxWait);
    } catch (IllegalArgumentException e) {
      throw new ValidationException(e.getMessage(), e);
    }
  }

  @Override
  public ReadSpec read() {
    return read;
  }

  @Override
  public List<LogicalType> keyTypes() {
    return keyTypes;
  }

  @Override
  public int maxRequests() {
    return MAX_REQUESTS;
  }

  @Override
  public Finder newFinder(QwpQueryClient client) {
    AsOfReader reader = new AsOfReader(spec, client);
    RowDataMapper mapper = new RowDataMapper(read.scan(), stored, Set.of(), form);
    RowDataSerializer serializer = new RowDataSerializer(stored);
    ZoneOffsets zone =
        form.isShifted(keyTypes.get(timeKey))
            ? new ZoneOffsets(Objects.requireNonNull(form.zone()))
            : null;
    return requests -> {
      List<Probe> probes = requests.stream().map(request -> probe(request, zone)).toList();
      List<@Nullable RowData> found =
          reader.find(
              probes,
              batch -> {
                IntFunction<RowData> views = mapper.forBatch(batch);
                return row -> serializer.copy(views.apply(row));
              });
      List<List<RowData>> rows = new ArrayList<>(probes.size());
      for (int i = 0; i < probes.size(); i++) {
        RowData row = found.get(i);
        Instant asked = (Instant) requests.get(i).key().get(timeKey);
        rows.add(row == null ? List.of() : List.of(withTime(row, asked)));
      }
      return rows;
    };
  }

  /** A key holds a local time as if it were in UTC, and the zone makes the real instant of it. */
  private Probe probe(Request request, @Nullable ZoneOffsets zone) {
    List<Object> key = new ArrayList<>(request.key());
    Instant time = (Instant) key.remove(timeKey);
    if (zone != null) {
      long local = time.toEpochMilli();
      time = time.plusMillis(zone.toInstant(local) - local);
    }
    return new Probe(key, time, request.askedAtNanos());
  }

  /** The serializer copies a view of a batch into a generic row. */
  private RowData withTime(RowData copy, Instant time) {
    GenericRowData row = new GenericRowData(copy.getArity() + 1);
    for (int i = 0; i < copy.getArity(); i++) {
      row.setField(i < timeField ? i : i + 1, ((GenericRowData) copy).getField(i));
    }
    row.setField(timeField, TimestampData.fromInstant(time));
    return row;
  }
}
