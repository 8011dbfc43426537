package io.qwp.flink.table;

import io.qwp.flink.common.QwpOptions;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;

/**
 * The default options that an open catalog gives its tables, including the connection.
 *
 * <p>A table holds only a reference to them. So {@code SHOW CREATE TABLE}, error messages and
 * compiled plans show no secret, and a {@code LIKE} copy in another catalog still finds them. The
 * reference cannot be guessed, because one SQL gateway serves many users.
 */
@Internal
public final class CatalogDefaults {
  /**
   * The option that holds the reference: a catalog's id, a slash, and the name of one of its
   * tables.
   */
  public static final String REFERENCE = "catalog-table";

  /** The defaults of open catalogs, by id. Catalogs are seldom closed, so the keys are weak. */
  private static final Map<String, Map<String, String>> OPEN =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final String id = UUID.randomUUID().toString();
  private final Map<String, String> defaults;

  public CatalogDefaults(Map<String, String> defaults) {
    this.defaults = Map.copyOf(defaults);
    OPEN.put(id, this.defaults);
  }

  public String referenceTo(String table) {
    return id + "/" + table;
  }

  public Map<String, String> toMap() {
    return defaults;
  }

  public void close() {
    OPEN.remove(id);
  }

  /**
   * Returns a table's options with the reference replaced by the catalog's defaults.
   *
   * @param current the table's options in the present catalog, if {@code own} comes from a compiled
   *     plan
   */
  static Map<String, String> resolve(Map<String, String> own, Map<String, String> current) {
    String reference = current.getOrDefault(REFERENCE, own.get(REFERENCE));
    if (reference == null) {
      return own;
    }
    String[] parts = reference.split("/", 2);
    Map<String, String> defaults = OPEN.get(parts[0]);
    if (defaults == null || parts.length < 2) {
      throw new ValidationException(
          "This table takes its connection from a QuestDB catalog that is no longer open. Create the catalog, and declare the table again; or give the table a 'url' and a 'table-name' in place of '%s'."
              .formatted(REFERENCE));
    }
    Map<String, String> options = new HashMap<>(defaults);
    if (own.containsKey(QwpOptions.URL.key())) {
      // A hint must not send the catalog's login to another server.
      Stream.of(QwpOptions.USERNAME, QwpOptions.PASSWORD, QwpOptions.TOKEN)
          .forEach(option -> options.remove(option.key()));
    }
    options.put(QwpOptions.TABLE_NAME.key(), '"' + parts[1] + '"');
    options.putAll(own);
    options.remove(REFERENCE);
    return options;
  }
}
