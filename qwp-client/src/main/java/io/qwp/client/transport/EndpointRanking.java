package io.qwp.client.transport;

import io.qwp.client.config.Endpoint;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ranks endpoints by health, then by zone, then by their order in {@code addr}. Thread-safe. Each
 * sweep keeps its own record of the endpoints that it has tried.
 */
final class EndpointRanking {
  /** Best first. */
  enum Health {
    HEALTHY,
    UNTRIED,
    TRANSIENT_REFUSAL,
    TRANSPORT_ERROR,
    WRONG_ROLE
  }

  /** Best first. */
  private enum Zone {
    SAME,
    UNKNOWN,
    OTHER
  }

  private final Map<Endpoint, Health> health = new LinkedHashMap<>();
  private final Map<Endpoint, Zone> zones = new LinkedHashMap<>();
  private final @Nullable String preferredZone;
  private @Nullable Endpoint lastGood;

  EndpointRanking(List<Endpoint> endpoints, @Nullable String preferredZone) {
    this.preferredZone = preferredZone;
    for (Endpoint endpoint : endpoints) {
      health.put(endpoint, Health.UNTRIED);
      zones.put(endpoint, preferredZone == null ? Zone.SAME : Zone.UNKNOWN);
    }
  }

  synchronized Optional<Endpoint> best(Set<Endpoint> tried) {
    return health.keySet().stream()
        .filter(endpoint -> !tried.contains(endpoint))
        .sorted(Comparator.<Endpoint, Health>comparing(health::get).thenComparing(zones::get))
        .findFirst();
  }

  synchronized void observe(Endpoint endpoint, Health observed) {
    health.replace(endpoint, observed);
    if (observed == Health.HEALTHY && zones.get(endpoint) == Zone.SAME) {
      lastGood = endpoint;
    }
  }

  synchronized void observeZone(Endpoint endpoint, @Nullable String zone) {
    if (preferredZone != null && zone != null && !zone.isBlank()) {
      zones.replace(
          endpoint, preferredZone.equalsIgnoreCase(zone.strip()) ? Zone.SAME : Zone.OTHER);
    }
  }

  /**
   * Resets all health records. After every endpoint has failed, they no longer predict which one
   * will recover first.
   */
  synchronized void forgetHealth() {
    health.replaceAll(
        (endpoint, old) -> endpoint.equals(lastGood) ? Health.HEALTHY : Health.UNTRIED);
  }
}
