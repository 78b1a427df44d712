package dev.ingot.oci;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.http.Timeouts;
import dev.ingot.oci.store.Copier;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.Stores;
import dev.ingot.rig.RecordingProgress;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs of Ingot in an empty home directory, which see none of the machine's logins or proxies. */
public final class TestRun implements BeforeEachCallback, AfterEachCallback {
  public final RecordingProgress progress = new RecordingProgress();
  public final Map<String, String> variables = new HashMap<>();
  public Duration idleTimeout = Duration.ofSeconds(30);
  public Path home;
  private final List<Invocation> started = new ArrayList<>();

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    home = Files.createTempDirectory("ingot-test-");
    variables.put("HOME", home.toString());
    variables.put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    variables.put("XDG_RUNTIME_DIR", home.resolve("run").toString());
    // Google's library must not look for a metadata server.
    variables.put("NO_GCE_CHECK", "true");
    variables.put("GCE_METADATA_HOST", "127.0.0.1:1");
    variables.put("TMPDIR", Files.createDirectory(home.resolve("tmp")).toString());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    started.forEach(Invocation::close);
    SafeFiles.deleteTree(home);
  }

  public synchronized Invocation invocation() {
    started.add(Invocation.start(new Environment(variables), progress));
    return started.get(started.size() - 1);
  }

  public Stores stores() {
    return stores(ConnectionOptions.DEFAULT);
  }

  public Stores stores(ConnectionOptions connections) {
    return new Stores(
        invocation(),
        connections,
        new Timeouts(Duration.ofSeconds(10), idleTimeout, Duration.ofMillis(2)));
  }

  public Store open(String reference) {
    return stores().open(Reference.parse(reference));
  }

  public Store layout(String name) {
    return open("oci:" + home.resolve(name));
  }

  public Copier copier() {
    return new Copier(invocation());
  }

  public Path write(String name, String text) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  public String skopeo(String... arguments) {
    Tools.require("skopeo");
    Command command = Command.of("skopeo", "--insecure-policy").with(arguments);
    return invocation().processes().run(command).orFail("run skopeo");
  }
}
