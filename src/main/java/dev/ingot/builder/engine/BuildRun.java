package dev.ingot.builder.engine;

import dev.ingot.builder.BuildJob;
import dev.ingot.builder.containerfile.Containerfile;
import dev.ingot.builder.containerfile.UserContainerfile;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.EngineKind;
import dev.ingot.http.Proxies;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Redactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the engine's build command, and follows its output. */
record BuildRun(BuildJob job, Engine engine, BuildRequest request) {

  EngineImage run() {
    Instant start = Instant.now();
    try {
      return build(job.options().refresh());
    } catch (BuildLog.StepFailure failure) {
      if (job.options().debug()) {
        Optional<Instant> since =
            job.options().refresh() ? Optional.of(start) : request.lastRefresh();
        new DebugShell(job, engine, request).open(failure.step(), since);
      }
      throw failure;
    }
  }

  EngineImage build(boolean withoutCache) {
    try (Cleanup.Resource<Path> scratch = job.invocation().scratchDirectory();
        Cleanup.Resource<Path> secretDirectory = job.invocation().scratchDirectory()) {
      Path files = scratch.value().resolve("context");
      Path idFile = scratch.value().resolve("id");
      request.files().writeTo(files);

      String idOption = "--iidfile=" + idFile;
      List<String> options = new ArrayList<>(List.of(idOption));
      Optional<String> resultName = engine.nameForBuild();
      resultName.ifPresent(name -> options.add("--tag=" + name));
      options.add("--file=" + files.resolve(Containerfile.FILE_NAME));
      options.addAll(isPodman() ? podmanOptions(files, withoutCache) : dockerOptions());
      if (withoutCache) {
        options.add("--no-cache");
      }
      request.target().ifPresent(stage -> options.add("--target=" + stage));
      request
          .arguments()
          .forEach((name, value) -> options.add("--build-arg=" + name + "=" + value));
      for (Secret secret : request.secrets()) {
        options.add(
            "--secret=id=%s,src=%s"
                .formatted(secret.id(), secret.writeInto(secretDirectory.value())));
      }
      follow(
          engine
              .buildCommand()
              .with(options)
              .with(request.context().orElse(files).toString())
              .withVariables(request.proxies()),
          idOption);
      return result(resultName, idFile);
    }
  }

  /** Podman passes its own proxy variables to the steps. */
  private List<String> podmanOptions(Path files, boolean withoutCache) {
    List<String> options = new ArrayList<>();
    boolean isUsers = request.source() instanceof UserContainerfile;
    options.add(
        isUsers ? "--ignorefile=" + files.resolve(UserContainerfile.IGNORE_FILE) : "--pull=never");
    // With --platform, Podman asks a registry about every base, even one that is only local.
    if (!isUsers || !job.platform().equals(engine.platform())) {
      options.add("--platform=" + job.platform());
    }
    if (request.dockerFormat()) {
      options.add("--format=docker");
    }
    // Of two cached layers for one step, Podman may take the older. Version 4.3 has the option.
    if (!withoutCache && !engine.version().matches("([0-3]|4\\.[0-2])\\..*")) {
      request
          .lastRefresh()
          .map(since -> Math.max(1, Duration.between(since, Instant.now()).toMillis()))
          .ifPresent(age -> options.add("--cache-ttl=" + age + "ms"));
    }
    return options;
  }

  private List<String> dockerOptions() {
    List<String> options = new ArrayList<>(List.of("--platform=" + job.platform()));
    // With no value, the client takes it from its environment.
    request.proxies().keySet().forEach(name -> options.add("--build-arg=" + name));
    return options;
  }

  private void follow(Command build, String uniqueArgument) {
    for (boolean first = true; ; first = false) {
      BuildLog log =
          new BuildLog(
              request.source(), redactor(), job.progress(), job.log(), job.options().verbose());
      if (succeeds(build, log, uniqueArgument)) {
        log.warnOfHiddenFailures();
        if (log.reusedAStep()) {
          job.noteReuseOfSecrets();
        }
        return;
      }
      if (!first || !log.lostConnection()) {
        throw log.failure();
      }
      job.progress().warn("BuildKit lost its connection. Trying once more");
    }
  }

  private Redactor redactor() {
    List<String> secrets = new ArrayList<>(Proxies.from(job.invocation().environment()).secrets());
    job.options().secrets().forEach(secret -> secrets.add(secret.text()));
    return new Redactor(secrets);
  }

  private boolean succeeds(Command build, BuildLog log, String uniqueArgument) {
    try (PodmanBuildStopper stopper =
        new PodmanBuildStopper(job.invocation().cleanup(), uniqueArgument)) {
      int exitCode =
          job.invocation()
              .processes()
              .follow(
                  build,
                  line -> {
                    if (isPodman()) {
                      stopper.arm();
                    }
                    log.accept(line);
                  });
      job.invocation().cleanup().throwIfStopping();
      return exitCode == 0;
    } finally {
      job.log().flush();
    }
  }

  private EngineImage result(Optional<String> name, Path idFile) {
    try {
      return engine.built(name, Files.readString(idFile).strip());
    } catch (IOException e) {
      throw Failure.io("find out which image " + engine + " built", e);
    }
  }

  private boolean isPodman() {
    return engine.kind() == EngineKind.PODMAN;
  }
}
