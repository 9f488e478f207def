// The page reads as well without this. It points each command at wherever the folder now is.
if (location.protocol === "file:") {
  for (const file of document.querySelectorAll(".command .file")) {
    const { host, pathname } = new URL(file.dataset.link, location);
    const path = decodeURIComponent((host && `//${host}`) + pathname).replace(/^\/(?=[a-z]:)/i, "");
    file.textContent = /^[\w/.:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  }
  for (const note of document.querySelectorAll(".relative")) note.remove();
}
for (const command of document.querySelectorAll(".command")) {
  const [code, button] = [command.querySelector("code"), document.createElement("button")];
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(code.textContent);
  });
  command.append(button);
}
