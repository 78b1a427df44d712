package dev.ingot.rig;

import dev.ingot.system.Resources;
import dev.ingot.system.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;

/** A real apt or dnf repository of stand-in packages on loopback, signed with a throw-away key. */
public final class PackageRepository implements AutoCloseable {

  private final Path directory;
  private final List<WebServer> servers = new ArrayList<>();
  private final String url;

  private PackageRepository(Path directory, String... format) throws IOException {
    this.directory = directory;
    String script = Resources.text(PackageRepository.class, "sign-repository.sh");
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh", directory.toString()));
    command.addAll(List.of(format));
    Shell.output(command.toArray(String[]::new));
    this.url = serve(WebServer.plain(directory));
  }

  /** A suite that ends in "/" makes a flat repository, which has no use for the component. */
  public static PackageRepository apt(String suite, String component, StandInPackage... packages)
      throws IOException {
    Tools.require("gpg", "dpkg-deb", "apt-ftparchive");
    Path directory = Files.createTempDirectory("repository-");
    Path pool = Files.createDirectory(directory.resolve("pool"));
    for (StandInPackage standIn : packages) {
      standIn.buildDeb(Files.createTempDirectory(directory, "work-"), pool);
    }
    return new PackageRepository(directory, "apt", suite, component);
  }

  /** For use with {@code Bases.debianWith("dnf", "rpm")}. */
  public static PackageRepository dnf(StandInPackage... packages) throws IOException {
    Tools.require("gpg", "rpmbuild", "rpmsign", "createrepo_c");
    Path directory = Files.createTempDirectory("repository-");
    Path pool = Files.createDirectory(directory.resolve("pool"));
    for (StandInPackage standIn : packages) {
      standIn.buildRpm(Files.createTempDirectory(directory, "work-"), pool);
    }
    return new PackageRepository(directory, "dnf");
  }

  /** With no slash at its end. The key is there too, as key.asc and key.gpg. */
  public String url() {
    return url;
  }

  /** Serves the same over TLS as well, and returns that address. */
  public String secureUrl(TestCa.Pair pair) throws IOException, GeneralSecurityException {
    return serve(WebServer.secure(directory, pair));
  }

  /** The names of the files that were fetched. */
  public List<String> served() {
    return servers.stream().flatMap(server -> server.served().stream()).toList();
  }

  public Path armouredKey() {
    return directory.resolve("key.asc");
  }

  public Path binaryKey() {
    return directory.resolve("key.gpg");
  }

  @Override
  public void close() {
    servers.forEach(WebServer::close);
    SafeFiles.deleteTree(directory);
  }

  private String serve(WebServer server) {
    servers.add(server);
    return server.url();
  }
}
