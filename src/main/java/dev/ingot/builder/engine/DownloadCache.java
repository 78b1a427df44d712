package dev.ingot.builder.engine;

import dev.ingot.builder.plan.Step;
import dev.ingot.system.Resources;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * The cache of downloaded packages, which the engine keeps outside every layer. It changes no
 * content, so it is no part of a fingerprint or of a rendered file.
 */
public final class DownloadCache {
  private static final String SCRIPT = NetworkAccess.PREFIX + "cache";
  private static final String DIRECTORY = "/dev/ingot-cache";
  private static final int LIMIT_KB = 10 << 20;
  private static final Set<String> DOWNLOADERS = Set.of("apt.sh", "dnf.sh", "python.sh");

  public static final String MOUNT =
      "--mount=type=cache,id=dev.ingot.downloads,target=" + DIRECTORY;

  /** What to put before a step's command. */
  public static final List<String> WRAPPER =
      List.of("/bin/sh", "/dev/" + SCRIPT, DIRECTORY, String.valueOf(LIMIT_KB));

  private DownloadCache() {}

  /** Travels as a secret, as that is outside the engine's own cache key. */
  static Secret script() {
    return Secret.of(SCRIPT, Resources.text(DownloadCache.class, "cache.sh"));
  }

  /** A profile's own {@code run} steps never see the cache. */
  public static boolean serve(Step.Run run, List<String> secrets) {
    return secrets.contains(SCRIPT) && !Collections.disjoint(run.inputs().keySet(), DOWNLOADERS);
  }
}
