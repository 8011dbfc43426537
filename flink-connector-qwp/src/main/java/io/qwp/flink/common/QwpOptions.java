package io.qwp.flink.common;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.schema.internal.NameList;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.factories.DynamicTableFactory;

/** The options that choose the server and the table, for both reading and writing. */
@PublicEvolving
public final class QwpOptions {
  public static final ConfigOption<String> URL =
      text(
          "url",
          "A QWP connect string such as ws::addr=localhost:9000; or ws://localhost:9000. By default, that in the environment variable QDB_CLIENT_CONF.");

  public static final ConfigOption<String> USERNAME = text("username", "The user for Basic login.");

  public static final ConfigOption<String> PASSWORD =
      text(
          "password",
          "The user's password, or a reference such as ${env:QWP_PASSWORD} or ${file:NAME}.");

  public static final ConfigOption<String> TOKEN =
      text("token", "A Bearer token, in place of a user and password.");

  public static final ConfigOption<String> TABLE_NAME =
      text("table-name", "The QuestDB table. By default, the name of the Flink table.");

  public static final ConfigOption<String> TIMESTAMP_COLUMN =
      text("timestamp-column", "The column that holds the designated timestamp.");

  private QwpOptions() {}

  /**
   * Parses the connect string and adds the credentials.
   *
   * @throws IllegalArgumentException if they are not valid
   */
  @Internal
  public static QwpConfig connection(ReadableConfig options) {
    try {
      QwpConfig.Builder config = QwpConfig.builderOrEnv(options.getOptional(URL).orElse(null));
      options.getOptional(USERNAME).ifPresent(user -> config.set(Keys.USERNAME, user.strip()));
      options.getOptional(PASSWORD).ifPresent(password -> config.set(Keys.PASSWORD, password));
      options.getOptional(TOKEN).ifPresent(token -> config.set(Keys.TOKEN, token.strip()));
      return config.build();
    } catch (QwpException e) {
      String what =
          options.getOptional(URL).isPresent()
              ? "Option 'url' or the credentials beside it are not valid: "
              : "Add 'url' = 'ws::addr=HOST:9000;', with QuestDB's HTTP port, since ";
      throw new IllegalArgumentException(what + e.getMessage(), e);
    }
  }

  @Internal
  public static String tableName(ReadableConfig options, DynamicTableFactory.Context context) {
    return options
        .getOptional(TABLE_NAME)
        .map(NameList::parseOne)
        .orElse(context.getObjectIdentifier().getObjectName());
  }

  @Internal
  public static Optional<String> timestampColumn(ReadableConfig options) {
    return options.getOptional(TIMESTAMP_COLUMN).map(NameList::parseOne);
  }

  /** Returns the session's time zone, in which Flink interprets timestamps that have no zone. */
  @Internal
  public static ZoneId sessionZone(DynamicTableFactory.Context context) {
    String zone = context.getConfiguration().get(TableConfigOptions.LOCAL_TIME_ZONE);
    return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
        ? ZoneId.systemDefault()
        : ZoneId.of(zone);
  }

  private static ConfigOption<String> text(String key, String description) {
    return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
  }
}
