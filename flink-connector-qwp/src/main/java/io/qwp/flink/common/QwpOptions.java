package io.qwp.flink.common;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpException;
import io.qwp.client.table.schema.NameList;
import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.factories.DynamicTableFactory;

/** The options that say which server and table, for reading and writing alike. */
@PublicEvolving
public final class QwpOptions {
  public static final ConfigOption<String> URL =
      text("url", "A QWP connect string such as ws::addr=localhost:9000; or ws://localhost:9000.");

  public static final ConfigOption<String> USERNAME = text("username", "The user for Basic login.");

  public static final ConfigOption<String> PASSWORD = text("password", "The user's password.");

  public static final ConfigOption<String> TOKEN =
      text("token", "A Bearer token, in place of a user and password.");

  public static final ConfigOption<String> TABLE_NAME =
      text("table-name", "The QuestDB table. By default, the name of the Flink table.");

  public static final ConfigOption<String> TIMESTAMP_COLUMN =
      text("timestamp-column", "The column that holds the designated timestamp.");

  private QwpOptions() {}

  /** The connect string with the credentials added, or an {@link IllegalArgumentException}. */
  public static QwpConfig connection(ReadableConfig options) {
    try {
      QwpConfig.Builder config = QwpConfig.builder(options.get(URL));
      options.getOptional(USERNAME).ifPresent(user -> config.set(Keys.USERNAME, user.strip()));
      options.getOptional(PASSWORD).ifPresent(password -> config.set(Keys.PASSWORD, password));
      options.getOptional(TOKEN).ifPresent(token -> config.set(Keys.TOKEN, token.strip()));
      return config.build();
    } catch (QwpException e) {
      throw new IllegalArgumentException(
          "Option '%s' or the credentials beside it are not valid: %s"
              .formatted(URL.key(), e.getMessage()),
          e);
    }
  }

  public static String tableName(ReadableConfig options, DynamicTableFactory.Context context) {
    return options
        .getOptional(TABLE_NAME)
        .map(NameList::parseOne)
        .orElse(context.getObjectIdentifier().getObjectName());
  }

  public static Optional<String> timestampColumn(ReadableConfig options) {
    return options.getOptional(TIMESTAMP_COLUMN).map(NameList::parseOne);
  }

  private static ConfigOption<String> text(String key, String description) {
    return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
  }
}
