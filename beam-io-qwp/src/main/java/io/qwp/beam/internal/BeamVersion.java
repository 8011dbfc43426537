package io.qwp.beam.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.util.ReleaseInfo;

/**
 * Rejects an unsupported Beam version while the pipeline is built, so that it does not fail later
 * with a linkage error.
 */
public final class BeamVersion {
  /** The first Beam release with a portable timestamp type that holds nanoseconds. */
  private static final int OLDEST_MINOR = 70;

  private static final Pattern BEAM_2 = Pattern.compile("2\\.(\\d+)");

  private BeamVersion() {}

  public static void check() {
    String version = ReleaseInfo.getReleaseInfo().getVersion();
    Matcher minor = BEAM_2.matcher(version);
    if (minor.lookingAt() && Integer.parseInt(minor.group(1)) < OLDEST_MINOR) {
      throw new UnsupportedOperationException(
          "QwpIO needs Apache Beam 2.%d.0 or newer, but the class path has %s. Upgrade Beam."
              .formatted(OLDEST_MINOR, version));
    }
  }
}
