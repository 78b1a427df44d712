package dev.ingot.builder.engine;

import dev.ingot.builder.BuildJob;
import dev.ingot.builder.containerfile.Containerfile;
import dev.ingot.builder.containerfile.StepMounts;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Finish;
import dev.ingot.builder.plan.Plan;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.EngineKind;
import dev.ingot.http.Proxies;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Redactor;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Builds a plan in an engine. The result is not tagged, so a failed build changes no tag. */
public record EngineBuild(BuildJob job, Engine engine) {

  /** Reuses no layer from before {@code lastRefresh}, when a --refresh on this base started. */
  public EngineImage foundation(
      Fingerprint fingerprint, EngineImage base, Optional<Instant> lastRefresh) {
    Plan whole = job.plan();
    Finish label =
        Finish.ofLabel(
            Fingerprint.LABEL, fingerprint.digest().toString(), whole.finish().location());
    List<Secret> secrets = new ArrayList<>(job.options().secrets());
    secrets.addAll(NetworkAccess.secrets(job));
    secrets.add(Secret.of(StepMounts.CACHE_SCRIPT, Resources.text(EngineBuild.class, "cache.sh")));
    return run(
        new Plan(whole.name(), whole.foundation().exposingHiddenFailures(), label),
        base,
        secrets,
        lastRefresh.flatMap(this::cacheLimit).stream().toList());
  }

  public EngineImage finish(Finish finish, EngineImage foundation) {
    return run(
        new Plan(job.plan().name(), new Plan.Foundation(Map.of(), List.of()), finish),
        foundation,
        List.of(),
        List.of());
  }

  /** Of two cached layers for one step, Podman may take the older. Version 4.3 has the option. */
  private Optional<String> cacheLimit(Instant since) {
    long age = Math.max(1, Duration.between(since, Instant.now()).toMillis());
    return engine.kind() == EngineKind.PODMAN
            && !job.options().refresh()
            && !engine.version().matches("([0-3]|4\\.[0-2])\\..*")
        ? Optional.of("--cache-ttl=" + age + "ms")
        : Optional.empty();
  }

  private EngineImage run(
      Plan plan, EngineImage base, List<Secret> secrets, List<String> moreOptions) {
    Containerfile containerfile =
        Containerfile.forEngine(plan, secrets.stream().map(Secret::id).toList());
    // BuildKit accepts no image id after FROM, and a shared tag could move during the build.
    String pinned = "localhost/ingot/building:" + UUID.randomUUID();
    Cleanup.Task unpin = job.invocation().cleanup().defer(() -> engine.removeTag(pinned));
    try (unpin) {
      engine.tag(base.id(), pinned);
      return build(
          containerfile, containerfile.arguments(pinned, base.user()), secrets, moreOptions);
    }
  }

  private EngineImage build(
      Containerfile containerfile,
      Map<String, String> arguments,
      List<Secret> secrets,
      List<String> moreOptions) {
    try (Cleanup.Resource<Path> scratch = job.invocation().scratchDirectory();
        Cleanup.Resource<Path> secretDirectory = job.invocation().scratchDirectory()) {
      Path context = scratch.value().resolve("context");
      Path idFile = scratch.value().resolve("id");
      containerfile.context().writeTo(context);

      List<String> options = new ArrayList<>();
      options.add("--iidfile=" + idFile);
      options.add("--file=" + context.resolve(Containerfile.FILE_NAME));
      options.add("--platform=" + job.platform());
      options.addAll(moreOptions);
      if (job.options().refresh()) {
        options.add("--no-cache");
      }
      if (engine.kind() == EngineKind.PODMAN) {
        options.add("--pull=never");
      }
      arguments.forEach((name, value) -> options.add("--build-arg=" + name + "=" + value));
      for (Secret secret : secrets) {
        options.add(
            "--secret=id=%s,src=%s"
                .formatted(secret.id(), secret.writeInto(secretDirectory.value())));
      }
      Command build = engine.buildCommand().with(options).with(context.toString());
      for (boolean first = true; ; first = false) {
        BuildLog log =
            new BuildLog(
                containerfile.markers(), redactor(), job.progress(), job.options().verbose());
        if (succeeds(build, log, options.get(0))) {
          log.warnOfHiddenFailures();
          if (log.reusedAStep()) {
            job.noteReuseOfSecrets();
          }
          return result(idFile);
        }
        if (!first || !log.lostConnection()) {
          throw log.failure();
        }
        job.progress().warn("BuildKit lost its connection. Trying once more");
      }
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
                    if (engine.kind() == EngineKind.PODMAN) {
                      stopper.arm();
                    }
                    log.accept(line);
                  });
      job.invocation().cleanup().throwIfStopping();
      return exitCode == 0;
    }
  }

  private EngineImage result(Path idFile) {
    try {
      String id = Files.readString(idFile).strip();
      return engine
          .inspect(id)
          .orElseThrow(() -> Failure.environment(engine + " built " + id + ", but cannot find it"));
    } catch (IOException e) {
      throw Failure.io("find out which image " + engine + " built", e);
    }
  }
}
