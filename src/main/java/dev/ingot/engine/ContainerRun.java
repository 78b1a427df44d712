package dev.ingot.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How to run a program in an image, as the image's user.
 *
 * @param image an id, or a reference with a digest
 * @param entrypoint the program and its arguments, in place of the image's own
 * @param options more options of {@code run}, such as devices and mounts
 */
public record ContainerRun(
    String image, List<String> entrypoint, List<String> options, Network network) {
  /** No bridge: CI runners in containers have none, and creating one changes the firewall. */
  public enum Network {
    NONE,
    HOST
  }

  public ContainerRun {
    entrypoint = List.copyOf(entrypoint);
    options = List.copyOf(options);
  }

  /** With no network and no options. */
  public static ContainerRun of(String image, String... entrypoint) {
    return new ContainerRun(image, List.of(entrypoint), List.of(), Network.NONE);
  }

  public ContainerRun withOptions(List<String> newOptions) {
    return new ContainerRun(image, entrypoint, newOptions, network);
  }

  public ContainerRun withNetwork(Network newNetwork) {
    return new ContainerRun(image, entrypoint, options, newNetwork);
  }

  /** The arguments after {@code run}. */
  public List<String> runArguments(EngineKind kind, String name) {
    List<String> all = new ArrayList<>(List.of("--name=" + name, "--interactive", "--rm"));
    all.addAll(List.of("--pull=never", "--log-driver=none", "--no-healthcheck"));
    // A shell that is process 1 ignores SIGTERM, so neither the client nor rm may wait for it.
    all.addAll(List.of("--sig-proxy=false", "--stop-timeout=0"));
    if (kind == EngineKind.PODMAN) {
      all.add("--http-proxy=false"); // Podman would pass the proxy password to the image.
    }
    all.add("--network=" + network.name().toLowerCase(Locale.ROOT));
    all.addAll(options);
    all.addAll(List.of("--entrypoint=" + entrypoint.get(0), "--", image));
    all.addAll(entrypoint.subList(1, entrypoint.size()));
    return all;
  }
}
