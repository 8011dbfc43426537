package io.qwp.flink.table.source;

import static io.qwp.flink.table.source.QwpSourceOptions.LOOKUP_ASYNC;
import static io.qwp.flink.table.source.QwpSourceOptions.LOOKUP_CONNECTIONS;
import static io.qwp.flink.table.source.QwpSourceOptions.LOOKUP_NEWEST;

import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.flink.common.OptionRanges;
import io.qwp.flink.source.lookup.FullScanFormat;
import io.qwp.flink.source.lookup.KeyLookup;
import io.qwp.flink.source.lookup.Lookup;
import io.qwp.flink.source.lookup.QwpAsyncLookupFunction;
import io.qwp.flink.source.lookup.QwpLookupFunction;
import io.qwp.flink.source.mapper.StoredForm;
import io.qwp.flink.source.split.ReadSpec;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.LookupTableSource.LookupRuntimeProvider;
import org.apache.flink.table.connector.source.lookup.AsyncLookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.FullCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.connector.source.lookup.LookupOptions.LookupCacheType;
import org.apache.flink.table.connector.source.lookup.PartialCachingAsyncLookupProvider;
import org.apache.flink.table.connector.source.lookup.PartialCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.cache.DefaultLookupCache;
import org.apache.flink.table.connector.source.lookup.cache.trigger.PeriodicCacheReloadTrigger;
import org.apache.flink.table.connector.source.lookup.cache.trigger.TimedCacheReloadTrigger;
import org.apache.flink.table.types.logical.RowType;

/** Chooses the lookup function and the cache that a table's options ask for. */
final class LookupProviders {
  static final Set<ConfigOption<?>> OPTIONS =
      Set.of(
          LOOKUP_ASYNC,
          LOOKUP_CONNECTIONS,
          LOOKUP_NEWEST,
          QwpSourceOptions.LOOKUP_AS_OF_COLUMN,
          QwpSourceOptions.LOOKUP_AS_OF_TOLERANCE,
          QwpSourceOptions.LOOKUP_AS_OF_MAX_WAIT,
          LookupOptions.MAX_RETRIES,
          LookupOptions.CACHE_TYPE,
          LookupOptions.PARTIAL_CACHE_MAX_ROWS,
          LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_WRITE,
          LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_ACCESS,
          LookupOptions.PARTIAL_CACHE_CACHE_MISSING_KEY,
          LookupOptions.FULL_CACHE_RELOAD_STRATEGY,
          LookupOptions.FULL_CACHE_PERIODIC_RELOAD_INTERVAL,
          LookupOptions.FULL_CACHE_PERIODIC_RELOAD_SCHEDULE_MODE,
          LookupOptions.FULL_CACHE_TIMED_RELOAD_ISO_TIME,
          LookupOptions.FULL_CACHE_TIMED_RELOAD_INTERVAL_IN_DAYS);

  private static final int MAX_CONNECTIONS = 64;

  private LookupProviders() {}

  static void validate(ReadableConfig options) {
    OptionRanges.checkBetween(options, LOOKUP_CONNECTIONS, 1, MAX_CONNECTIONS);
    OptionRanges.checkAtLeast(options, LookupOptions.MAX_RETRIES, 0);
  }

  static LookupRuntimeProvider create(
      ReadSpec read, RowType type, StoredForm form, List<Integer> keys, ReadableConfig options) {
    boolean newest = options.get(LOOKUP_NEWEST);
    if (newest) {
      read.scan().relation().requireTime("Option '" + LOOKUP_NEWEST.key() + "'");
    }
    if (options.get(LookupOptions.CACHE_TYPE) == LookupCacheType.FULL) {
      return fullCache(newest ? newestPer(keys, read) : read, type, form, options);
    }
    return create(new KeyLookup(read, type, form, keys, newest), options);
  }

  static LookupRuntimeProvider create(Lookup lookup, ReadableConfig options) {
    boolean cached = options.get(LookupOptions.CACHE_TYPE) != LookupCacheType.NONE;
    int retries = options.get(LookupOptions.MAX_RETRIES);
    if (options.get(LOOKUP_ASYNC)) {
      QwpAsyncLookupFunction function =
          new QwpAsyncLookupFunction(lookup, retries, options.get(LOOKUP_CONNECTIONS));
      return cached
          ? PartialCachingAsyncLookupProvider.of(function, DefaultLookupCache.fromConfig(options))
          : AsyncLookupFunctionProvider.of(function);
    }
    QwpLookupFunction function = new QwpLookupFunction(lookup, retries);
    return cached
        ? PartialCachingLookupProvider.of(function, DefaultLookupCache.fromConfig(options))
        : LookupFunctionProvider.of(function);
  }

  private static ReadSpec newestPer(List<Integer> keys, ReadSpec read) {
    Scan scan = read.scan();
    List<String> names = keys.stream().map(key -> scan.columns().get(key).name()).toList();
    return read.withScan(scan.over(scan.relation().newestPer(names)));
  }

  private static LookupRuntimeProvider fullCache(
      ReadSpec read, RowType type, StoredForm form, ReadableConfig options) {
    return FullCachingLookupProvider.of(
        InputFormatProvider.of(new FullScanFormat(read, type, form)),
        switch (options.get(LookupOptions.FULL_CACHE_RELOAD_STRATEGY)) {
          case PERIODIC -> PeriodicCacheReloadTrigger.fromConfig(options);
          case TIMED -> TimedCacheReloadTrigger.fromConfig(options);
        });
  }
}
