package dev.ingot.builder.containerfile;

import dev.ingot.builder.plan.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * What Ingot's own builds add to a RUN instruction: secrets, network access and the download cache.
 * None of them is part of a fingerprint or of a rendered Containerfile.
 *
 * <p>The wrapper scripts are passed as secrets, which keeps them out of the engine's cache key.
 *
 * @param secrets the ids of the secrets that each step mounts
 */
public record StepMounts(List<String> secrets) {
  public static final String OWN_SECRET = "dev.ingot.";
  public static final String NETWORK_SCRIPT = OWN_SECRET + "access";
  public static final String CACHE_SCRIPT = OWN_SECRET + "cache";

  private static final String CACHE_DIRECTORY = "/dev/ingot-cache";
  private static final String CACHE_LIMIT_KB = String.valueOf(10 << 20);
  private static final Set<String> DOWNLOADERS = Set.of("apt.sh", "dnf.sh", "python.sh");

  /** The options of RUN. */
  List<String> options(Step.Run run) {
    List<String> options = new ArrayList<>();
    if (usesCache(run)) {
      options.add("--mount=type=cache,id=dev.ingot.downloads,target=" + CACHE_DIRECTORY);
    }
    for (String id : secrets) {
      // Under /dev, no mount point is left in the layer.
      String target = id.startsWith(OWN_SECRET) ? ",target=/dev/" + id : "";
      options.add("--mount=type=secret,id=" + id + target);
    }
    return options;
  }

  /** The words to put before the step's command. */
  List<String> wrappers(Step.Run run) {
    List<String> words = new ArrayList<>();
    if (secrets.contains(NETWORK_SCRIPT)) {
      words.addAll(List.of("/bin/sh", "/dev/" + NETWORK_SCRIPT));
    }
    if (usesCache(run)) {
      words.addAll(List.of("/bin/sh", "/dev/" + CACHE_SCRIPT, CACHE_DIRECTORY, CACHE_LIMIT_KB));
    }
    return words;
  }

  /** A profile's own {@code run} steps never see the cache. */
  private boolean usesCache(Step.Run run) {
    return secrets.contains(CACHE_SCRIPT)
        && !Collections.disjoint(run.inputs().keySet(), DOWNLOADERS);
  }
}
