package io.qwp.examples;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the files that are named on a command line. */
public final class TextFiles {
  private static final int MAX_MIB = 128;

  private TextFiles() {}

  /**
   * Reads a text file.
   *
   * @throws IllegalArgumentException with a message for the user, if that fails
   */
  public static String read(Path file) throws IOException {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new IllegalArgumentException("There is no file " + file.toAbsolutePath());
    }
    if (Files.size(file) > (long) MAX_MIB << 20) {
      throw new IllegalArgumentException(file + " is over " + MAX_MIB + " MiB: use a part of it.");
    }
    try {
      return Files.readString(file).replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8 text: save it as UTF-8.", e);
    }
  }
}
