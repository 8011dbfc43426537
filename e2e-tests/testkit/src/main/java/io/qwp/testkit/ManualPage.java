package io.qwp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** A page of the manual, for tests that keep it true. */
public record ManualPage(String text) {
  private static final Pattern OPTION_TABLE =
      Pattern.compile("\\| Option \\|.*\n.*\n((?:\\|.*\n)+)");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  /** The manual's directory. */
  public static Path directory() {
    return Path.of(System.getProperty("qwp.docs.dir"));
  }

  public static ManualPage read(String fileName) throws IOException {
    return new ManualPage(Files.readString(directory().resolve(fileName)));
  }

  /** The part under a heading of the second level. */
  public ManualPage section(String heading) {
    int start = text.indexOf("\n## " + heading + "\n");
    if (start < 0) {
      throw new AssertionError("the page has no heading '" + heading + "'");
    }
    int end = text.indexOf("\n## ", start + 1);
    return new ManualPage(text.substring(start, end < 0 ? text.length() : end));
  }

  /** The code blocks of one language, in order. */
  public List<String> examples(String language) {
    return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  /** The second cell of each key in the tables whose first heading is "Option". */
  public Map<String, String> optionDefaults() {
    Map<String, String> defaults = new HashMap<>();
    OPTION_TABLE
        .matcher(text)
        .results()
        .flatMap(table -> table.group(1).lines())
        .map(row -> row.split("\\|", -1))
        .forEach(
            cells ->
                CODE.matcher(cells[1])
                    .results()
                    .forEach(key -> defaults.put(key.group(1), cells[2].strip())));
    return defaults;
  }

  /**
   * Compiles the source of a class {@code Examples} against the test's class path.
   *
   * @return a loader that has the class
   * @throws AssertionError with the compiler's messages
   */
  public static URLClassLoader compile(String source, Path directory) throws IOException {
    String file = Files.writeString(directory.resolve("Examples.java"), source).toString();
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, "-proc:none", "-encoding", "UTF-8", file)
        != 0) {
      throw new AssertionError("an example does not compile:\n" + messages.toString(UTF_8));
    }
    return new URLClassLoader(
        new URL[] {directory.toUri().toURL()}, ManualPage.class.getClassLoader());
  }
}
