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

/** Finds the engine when it is first needed, and once. */
public final class Engines {
  private static final String GET_PODMAN =
      "Install Podman: apt-get install podman, or dnf install podman.";
  private static final String GET_DOCKER = "Install and start Docker, and join the group docker.";

  private final Invocation invocation;
  private final EngineChoice choice;
  private final List<String> tried = new ArrayList<>();
  private final FutureTask<Optional<Engine>> search = new FutureTask<>(this::search);

  public Engines(Invocation invocation, EngineChoice choice) {
    this.invocation = invocation;
    this.choice = choice;
  }

  public EngineChoice choice() {
    return choice;
  }

  /** Starts the search, as Podman takes longer to answer than a profile does to load. */
  public void connectInBackground() {
    Threads.ahead(this::find);
  }

  /** The engine, if there is one. Fails if a variable names one that does not answer. */
  public synchronized Optional<Engine> find() {
    search.run(); // It runs once, and whoever comes later gets the same answer or failure.
    return Workers.await(search);
  }

  /**
   * The engine, or a failure that says what was tried.
   *
   * @param forWhat starts the sentence "… needs Podman or Docker", as "installing packages" does
   */
  public synchronized Engine require(String forWhat) {
    return find().orElseThrow(() -> Failure.environment(forWhat + " needs " + whatIsLacking()));
  }

  private String whatIsLacking() {
    String reasons = String.join("\n  ", tried);
    return switch (choice) {
      case AUTO -> "Podman or Docker, but:\n  " + reasons + "\n" + GET_PODMAN + " Or use Docker.";
      case PODMAN -> "Podman, but:\n  " + reasons + "\n" + GET_PODMAN;
      case DOCKER -> "Docker, but:\n  " + reasons + "\n" + GET_DOCKER;
      case NONE -> "Podman or Docker, which --engine none (or INGOT_ENGINE) rules out";
    };
  }

  private Optional<Engine> search() {
    Environment environment = invocation.environment();
    Podman podman = new Podman(invocation);
    Docker docker = new Docker(invocation);
    boolean podmanAllowed = choice == EngineChoice.AUTO || choice == EngineChoice.PODMAN;
    boolean dockerAllowed = choice == EngineChoice.AUTO || choice == EngineChoice.DOCKER;

    // Whoever names an engine wants images there, so no other may stand in for it.
    Optional<String> podmanVariable = firstSet(environment, Podman.ENDPOINT_VARIABLES);
    if (podmanAllowed && podmanVariable.isPresent()) {
      return Optional.of(insist(podmanVariable.get(), podman::connect));
    }
    Optional<String> dockerVariable = firstSet(environment, Docker.ENDPOINT_VARIABLES);
    if (dockerAllowed && dockerVariable.isPresent()) {
      return Optional.of(insist(dockerVariable.get(), docker::connect));
    }
    Optional<Engine> found = podmanAllowed ? attempt(podman::connect) : Optional.empty();
    return found.isEmpty() && dockerAllowed ? attempt(docker::connect) : found;
  }

  private static Optional<String> firstSet(Environment environment, List<String> variables) {
    return variables.stream().filter(name -> environment.get(name).isPresent()).findFirst();
  }

  private static Engine insist(String variable, Supplier<Engine> connect) {
    try {
      return connect.get();
    } catch (Failure e) {
      throw Failure.environment(
          "cannot use the engine that %s names: %s\nStart that engine, or unset %s."
              .formatted(variable, e.getMessage(), variable));
    }
  }

  private Optional<Engine> attempt(Supplier<Engine> connect) {
    try {
      return Optional.of(connect.get());
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      tried.add(e.getMessage());
      return Optional.empty();
    }
  }
}
