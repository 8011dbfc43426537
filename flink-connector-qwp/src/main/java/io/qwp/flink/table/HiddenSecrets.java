package io.qwp.flink.table;

import io.qwp.flink.common.QwpOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Replaces the literal credentials in a table's options with placeholders, because Flink prints
 * options as they are. The table factory puts the credentials back. A placeholder works in this JVM
 * only, and for as long as the object that made it is reachable. Thread-safe.
 */
@Internal
public final class HiddenSecrets {
  private static final String PREFIX = "hidden-secret:";
  private static final Pattern SECRET_KEY = Pattern.compile("(?i)passw|token|secret");
  private static final Pattern SECRET_IN_URL = Pattern.compile("(?i)pas+w|pass|pwd|token|secret|@");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):.*}");
  private static final Map<String, String> SECRETS =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Keeps the entries of {@link #SECRETS} alive. */
  private final List<String> placeholders = Collections.synchronizedList(new ArrayList<>());

  /** Returns the options with their credentials hidden. Those of other connectors are unchanged. */
  public Map<String, String> hide(Map<String, String> options) {
    Map<String, String> hidden = new HashMap<>(options);
    if (QwpDynamicTableFactory.IDENTIFIER.equals(options.get(FactoryUtil.CONNECTOR.key()))) {
      hidden.replaceAll((key, value) -> isSecret(key, value) ? placeholderFor(value) : value);
    }
    return hidden;
  }

  static Map<String, String> reveal(Map<String, String> options) {
    Map<String, String> revealed = new HashMap<>(options);
    revealed.replaceAll((key, value) -> value.startsWith(PREFIX) ? secretOf(key, value) : value);
    return revealed;
  }

  private static boolean isSecret(String key, String value) {
    if (value.startsWith(PREFIX) || REFERENCE.matcher(value).matches()) {
      return false;
    }
    return key.equalsIgnoreCase(QwpOptions.URL.key())
        ? SECRET_IN_URL.matcher(value).find()
        : SECRET_KEY.matcher(key).find();
  }

  private String placeholderFor(String secret) {
    String placeholder = PREFIX + UUID.randomUUID();
    placeholders.add(placeholder);
    SECRETS.put(placeholder, secret);
    return placeholder;
  }

  private static String secretOf(String key, String placeholder) {
    String secret = SECRETS.get(placeholder);
    if (secret == null) {
      throw new ValidationException(
          "Option '%s' is a placeholder from another session, which hid its value. Give the value again."
              .formatted(key));
    }
    return secret;
  }
}
