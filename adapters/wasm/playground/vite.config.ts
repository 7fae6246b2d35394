import { defineConfig } from "vite";

export default defineConfig({
  // So that the page works from any folder of any server.
  base: "./",
  // three.js is one chunk, and the page needs all of it at once.
  build: { chunkSizeWarningLimit: 1000 },
});
