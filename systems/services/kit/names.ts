import type { Random } from 'tickworld'

const GIVEN =
  `Ada Amir Anya Ben Bianca Carlos Chen Dara Diego Elif Emma Farid Freya Grace Hana Ivan Jonas Julia Kai Kofi Lena
Liam Mara Mei Nadia Noor Omar Paula Priya Quinn Rafael Rosa Sami Sofia Tariq Tess Uma Victor Wen Yara`.split(/\s/)
const FAMILY =
  `Abara Alvarez Berg Bose Carter Costa Dang Duarte Eriksen Farah Fischer Garcia Haddad Ito Jansen Kaya Khan
Larsen Lin Mendes Moreau Nakamura Novak Okafor Olsen Park Petrov Quist Rahman Rossi Sato Silva Tan Torres Usman Varga Walsh
Wong Young Zaman`.split(/\s/)

export function randomName(random: Pick<Random, 'pick'>): string {
  return `${random.pick(GIVEN)} ${random.pick(FAMILY)}`
}
