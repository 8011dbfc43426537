package io.qwp.client.config;

import io.qwp.client.error.QwpConfigException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A credential that is written as {@code ${env:QWP_NAME}} or {@code ${file:NAME}}.
 *
 * <p>Whoever writes a connect string also chooses the address that the credential is sent to, and
 * on a shared SQL gateway that can be any user. So a reference can only read variables that start
 * with {@code QWP_}, and files in the secrets directory.
 */
record SecretReference(boolean isFile, String name) {
  static final String DIRECTORY_VARIABLE = "QWP_SECRETS_DIR";

  private static final String VARIABLE_PREFIX = "QWP_";
  private static final int MAX_FILE_BYTES = 1 << 16;
  private static final Pattern SYNTAX =
      Pattern.compile("\\$\\{\\s*(env|file)\\s*:([^{}]*)}", Pattern.CASE_INSENSITIVE);

  /** Parses the text if all of it is a reference. */
  static Optional<SecretReference> parse(String text) {
    Matcher parts = SYNTAX.matcher(text.strip());
    return parts.matches()
        ? Optional.of(
            new SecretReference(parts.group(1).equalsIgnoreCase("file"), parts.group(2).strip()))
        : Optional.empty();
  }

  static boolean occursIn(String text) {
    return SYNTAX.matcher(text).find();
  }

  /** Refuses a reference that can never be resolved. It reads no variable and no file. */
  void check(ConfigKey<?> key) {
    if (isFile ? name.isEmpty() : !name.startsWith(VARIABLE_PREFIX)) {
      throw new QwpConfigException(
          "%s can refer only to a variable whose name starts with %s, as in ${env:QWP_PASSWORD}, or to a file under the directory in %s, as in ${file:password}"
              .formatted(key, VARIABLE_PREFIX, DIRECTORY_VARIABLE));
    }
  }

  /** Reads the present value, without the line break that editors and {@code echo} add. */
  String resolve(ConfigKey<?> key) {
    check(key);
    String text = isFile ? readFile(key) : System.getenv(name);
    if (text == null) {
      throw unresolved(key, "the variable is not set in the process that connects");
    }
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) == '\n' || text.charAt(end - 1) == '\r')) {
      end--;
    }
    String value = text.substring(text.startsWith("\uFEFF") ? 1 : 0, end);
    if (value.isBlank()) {
      throw unresolved(key, "it is empty");
    }
    return value;
  }

  @Override
  public String toString() {
    return "${" + (isFile ? "file" : "env") + ":" + name + "}";
  }

  private String readFile(ConfigKey<?> key) {
    String directory = System.getenv(DIRECTORY_VARIABLE);
    if (directory == null || directory.isBlank()) {
      throw unresolved(
          key,
          "set " + DIRECTORY_VARIABLE + " to the file's directory in the process that connects");
    }
    // A missing file and a file outside the directory get the same message, so that the error
    // does not reveal which files exist.
    String missing =
        "there is no such file under " + DIRECTORY_VARIABLE + ", which is " + directory;
    try {
      Path root = Path.of(directory.strip()).toRealPath();
      Path file = root.resolve(name).toRealPath();
      if (!file.startsWith(root) || !Files.isRegularFile(file)) {
        throw unresolved(key, missing);
      }
      if (!Files.isReadable(file)) {
        throw unresolved(key, "this process may not read the file");
      }
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw unresolved(key, "the file is larger than " + MAX_FILE_BYTES + " bytes");
      }
      return Files.readString(file);
    } catch (CharacterCodingException e) {
      throw unresolved(key, "the file is not UTF-8 text");
    } catch (IOException | InvalidPathException e) {
      throw unresolved(key, missing);
    }
  }

  private QwpConfigException unresolved(ConfigKey<?> key, String why) {
    return new QwpConfigException("cannot read " + key + " from " + this + ": " + why);
  }
}
