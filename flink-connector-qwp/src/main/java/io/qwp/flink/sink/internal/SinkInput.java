package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.TableSelector;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** What a sink is told of its elements, by code or by a table's schema rather than by options. */
@Internal
public record SinkInput<T>(
    RowSerializer<T> serializer,
    @Nullable TableSelector<T> selector,
    @Nullable BadRowHandler badRowHandler,
    @Nullable String eventTimeColumn,
    ZoneId sessionZone,
    List<String> primaryKey,
    List<String> omittedColumns) {}
