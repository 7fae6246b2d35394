/* Arm's MPS2 board with the AN386 image. It has 4 MB of RAM, of which this takes what a microcontroller has. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}
