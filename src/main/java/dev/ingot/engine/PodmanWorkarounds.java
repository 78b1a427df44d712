package dev.ingot.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.system.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The options that Podman needs where its defaults fail, such as on a CI runner that is itself a
 * container. They are flags, so that the user's containers.conf still decides everything else.
 */
final class PodmanWorkarounds {
  private static final int CAP_SYS_RESOURCE = 24;
  private static final long UNLIMITED = -1;
  private static final Map<String, String> NAMES_IN_PROC =
      Map.of(
          "nofile", "Max open files",
          "nproc", "Max processes",
          "memlock", "Max locked memory",
          "stack", "Max stack size",
          "core", "Max core file size");
  private static final Pattern ULIMIT =
      Pattern.compile("([a-z]+)=(-?\\d{1,18})(?::(-?\\d{1,18}))?");

  private final Path root;
  private final Environment environment;

  /** Examines the machine whose {@code /proc}, {@code /sys} and {@code /run} are under root. */
  PodmanWorkarounds(Path root, Environment environment) {
    this.root = root;
    this.environment = environment;
  }

  /** Options that precede the subcommand, given the output of {@code podman info}. */
  List<String> globalOptions(JsonNode info) {
    List<String> options = new ArrayList<>();
    JsonNode host = info.path("host");
    boolean hybridCgroups = !read("sys/fs/cgroup/unified/cgroup.controllers").isBlank();
    if (hybridCgroups && host.at("/ociRuntime/name").asText().equals("crun")) {
      environment.which("runc").ifPresent(runc -> options.add("--runtime=" + runc));
    }
    if (!Files.isDirectory(root.resolve("run/systemd/system"))) {
      if (host.path("cgroupManager").asText().equals("systemd")) {
        options.add("--cgroup-manager=cgroupfs");
      }
      if (host.path("eventLogger").asText().equals("journald")) {
        options.add("--events-backend=file");
      }
    }
    return options;
  }

  /**
   * Options for {@code build} and {@code run} that stay within the hard limits, if those cannot be
   * raised.
   *
   * @param help Podman's help text, the only place where it shows the configured limits. One {@code
   *     --ulimit} replaces them all, so they are all passed on
   */
  List<String> ulimitOptions(Supplier<String> help) {
    if (mayRaiseLimits()) {
      return List.of();
    }
    Map<String, String> limits = new TreeMap<>();
    // Left unset, Podman asks for about a million of each.
    for (String name : List.of("nofile", "nproc")) {
      hardLimit(name).ifPresent(max -> limits.put(name, max + ":" + max));
    }
    help.get()
        .lines()
        .filter(line -> line.strip().startsWith("--ulimit"))
        .flatMap(line -> ULIMIT.matcher(line).results())
        .forEach(limit -> limits.put(limit.group(1), lowered(limit)));
    return limits.entrySet().stream()
        .map(limit -> "--ulimit=" + limit.getKey() + "=" + limit.getValue())
        .toList();
  }

  private String lowered(MatchResult limit) {
    long soft = Long.parseLong(limit.group(2));
    long hard = limit.group(3) == null ? soft : Long.parseLong(limit.group(3));
    long max = hardLimit(limit.group(1)).orElse(UNLIMITED);
    return minUnsigned(soft, max) + ":" + minUnsigned(hard, max);
  }

  private Optional<Long> hardLimit(String name) {
    long hard =
        Optional.ofNullable(NAMES_IN_PROC.get(name))
            .flatMap(row -> find("proc/self/limits", row + " +\\S+ +(\\d{1,18}) "))
            .map(Long::parseLong)
            .orElse(UNLIMITED);
    if (name.equals("nproc")) { // Podman lowers its own hard limit to this.
      long pids = find("proc/sys/kernel/pid_max", "(\\d+)").map(Long::parseLong).orElse(UNLIMITED);
      hard = minUnsigned(hard, pids);
    }
    return hard == UNLIMITED ? Optional.empty() : Optional.of(hard);
  }

  /** Unsigned, so that {@link #UNLIMITED} is the greatest value. */
  private static long minUnsigned(long one, long other) {
    return Long.compareUnsigned(one, other) < 0 ? one : other;
  }

  /** The capability has an effect only outside any user namespace. */
  private boolean mayRaiseLimits() {
    return find("proc/self/uid_map", "\\b0 +0 +(4294967295)").isPresent()
        && find("proc/self/status", "CapEff:\\s*(\\p{XDigit}+)")
            .map(mask -> (Long.parseUnsignedLong(mask, 16) >> CAP_SYS_RESOURCE & 1) == 1)
            .orElse(false);
  }

  private Optional<String> find(String file, String pattern) {
    return Pattern.compile(pattern).matcher(read(file)).results().findFirst().map(m -> m.group(1));
  }

  private String read(String file) {
    // Files.readString starts with a one-byte read, after which a sysctl file reports its end.
    try (var reader = Files.newBufferedReader(root.resolve(file))) {
      return String.join("\n", reader.lines().toList());
    } catch (IOException e) {
      return ""; // Not Linux, or no such feature: nothing to work around.
    }
  }
}
