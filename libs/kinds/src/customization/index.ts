export {
  type Customization,
  customizes,
  type Operation,
  OPERATIONS,
  ResourceInterpreterCustomization,
  scriptFieldOf,
  scriptOf,
} from './kind.ts';
