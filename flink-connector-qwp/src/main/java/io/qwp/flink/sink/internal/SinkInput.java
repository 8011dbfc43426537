package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.TableSelector;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** What the builder or the table's schema, and not the options, says about a sink's elements. */
@Internal
public record SinkInput<T>(
    RowSerializer<T> serializer,
    @Nullable TableSelector<T> selector,
    @Nullable BadRowHandler badRowHandler,
    @Nullable String eventTimeColumn,
    ZoneId sessionZone,
    List<String> primaryKey,
    List<String> omittedColumns) {}
