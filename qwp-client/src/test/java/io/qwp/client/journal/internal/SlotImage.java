package io.qwp.client.journal.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A copy of a slot's data files, to damage or to recover from. */
public record SlotImage(Map<String, byte[]> files) {
  /** What killing the slot's owner now would leave. */
  public static SlotImage of(Path directory) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    for (Path file : Slot.list(directory)) {
      String name = file.getFileName().toString();
      // Reading the lock file would release the lock, and an unfinished spare comes and goes.
      if (!name.startsWith(".lock") && !name.equals(".failed") && !name.endsWith(".tmp")) {
        files.put(name, Files.readAllBytes(file));
      }
    }
    return new SlotImage(files);
  }

  List<String> segments() {
    return files.keySet().stream().filter(name -> name.endsWith(".sfa")).toList();
  }

  byte[] file(String name) {
    return Objects.requireNonNull(files.get(name), name);
  }

  SlotImage with(String name, byte[] contents) {
    Map<String, byte[]> changed = new TreeMap<>(files);
    changed.put(name, contents);
    return new SlotImage(changed);
  }

  public SlotImage without(String name) {
    Map<String, byte[]> changed = new TreeMap<>(files);
    changed.remove(name);
    return new SlotImage(changed);
  }

  SlotImage cut(String name, int length) {
    return with(name, Arrays.copyOf(file(name), length));
  }

  SlotImage flip(String name, int offset, int bit) {
    byte[] contents = file(name).clone();
    contents[offset] ^= (byte) (1 << bit);
    return with(name, contents);
  }

  /** A form that compares by content. */
  public Map<String, String> hex() {
    Map<String, String> hex = new TreeMap<>();
    files.forEach((name, contents) -> hex.put(name, HexFormat.of().formatHex(contents)));
    return hex;
  }

  public void writeTo(Path directory) throws IOException {
    Files.createDirectories(directory);
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
  }
}
