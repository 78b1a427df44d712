package dev.ingot.engine;

import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Threads;
import dev.ingot.system.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Finds the engine once, when it is first needed. */
public final class Engines {
  private static final String INSTALL_PODMAN =
      "Install Podman: apt-get install podman, or dnf install podman.";
  private static final String INSTALL_DOCKER =
      "Install and start Docker, and join the group docker.";

  private final Invocation invocation;
  private final EngineChoice choice;
  private final List<String> errors = new ArrayList<>();
  private final FutureTask<Optional<Engine>> search = new FutureTask<>(this::connect);

  public Engines(Invocation invocation, EngineChoice choice) {
    this.invocation = invocation;
    this.choice = choice;
  }

  public EngineChoice choice() {
    return choice;
  }

  /** Starts the search early, because Podman takes longer to respond than a profile to load. */
  public void connectInBackground() {
    Threads.inBackground(search);
  }

  /** The engine, if there is one. Fails if a variable names one that does not respond. */
  public Optional<Engine> find() {
    search.run(); // Runs only once. Later callers get the same result or failure.
    return Workers.await(search);
  }

  /**
   * The engine, or a failure that says what was tried.
   *
   * @param purpose the subject of "… needs Podman or Docker", such as "installing packages"
   */
  public Engine require(String purpose) {
    return find()
        .orElseThrow(() -> Failure.environment(purpose + " needs " + missingEngineMessage()));
  }

  private String missingEngineMessage() {
    String reasons = String.join("\n  ", errors);
    return switch (choice) {
      case AUTO ->
          "Podman or Docker, but:\n  " + reasons + "\n" + INSTALL_PODMAN + " Or use Docker.";
      case PODMAN -> "Podman, but:\n  " + reasons + "\n" + INSTALL_PODMAN;
      case DOCKER -> "Docker, but:\n  " + reasons + "\n" + INSTALL_DOCKER;
      case APPTAINER ->
          "Podman or Docker. --engine apptainer only verifies container images that are in a registry or an oci: directory";
      case NONE -> "Podman or Docker, but --engine none (or INGOT_ENGINE) disables both";
    };
  }

  private Optional<Engine> connect() {
    Optional<Engine> found = search();
    found.ifPresent(Engine::removeLeftovers);
    return found;
  }

  private Optional<Engine> search() {
    Environment environment = invocation.environment();
    Podman podman = new Podman(invocation);
    Docker docker = new Docker(invocation);
    boolean podmanAllowed = choice == EngineChoice.AUTO || choice == EngineChoice.PODMAN;
    boolean dockerAllowed = choice == EngineChoice.AUTO || choice == EngineChoice.DOCKER;

    // A user who names an engine expects the images there, so never fall back to another.
    Optional<String> podmanVariable = firstSet(environment, Podman.ENDPOINT_VARIABLES);
    if (podmanAllowed && podmanVariable.isPresent()) {
      return Optional.of(connectOrFail(podmanVariable.get(), podman::connect));
    }
    Optional<String> dockerVariable = firstSet(environment, Docker.ENDPOINT_VARIABLES);
    if (dockerAllowed && dockerVariable.isPresent()) {
      return Optional.of(connectOrFail(dockerVariable.get(), docker::connect));
    }
    Optional<Engine> found = podmanAllowed ? tryToConnect(podman::connect) : Optional.empty();
    return found.isEmpty() && dockerAllowed ? tryToConnect(docker::connect) : found;
  }

  private static Optional<String> firstSet(Environment environment, List<String> variables) {
    return variables.stream().filter(name -> environment.get(name).isPresent()).findFirst();
  }

  private static Engine connectOrFail(String variable, Supplier<Engine> connect) {
    try {
      return connect.get();
    } catch (Failure e) {
      throw Failure.environment(
          "cannot use the engine that %s names: %s\nStart that engine, or unset %s."
              .formatted(variable, e.getMessage(), variable));
    }
  }

  private Optional<Engine> tryToConnect(Supplier<Engine> connect) {
    try {
      return Optional.of(connect.get());
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      errors.add(e.getMessage());
      return Optional.empty();
    }
  }
}
